/* Turns what a test command left behind into results. */
#include "checks/tests/checks.h"
#include "checks/tests/results/failure.h"
#include "checks/tests/results/output_files.h"
#include "checks/tests/runners/runner.h"

/* Failures past this many keep their place in the count, and no more. */
enum { DIGEST_LIMIT = 2000, LOG_TAIL = 32 * 1024 };

typedef struct {
    const json_t *arguments;
    const Runner *runner;
    const char *folder;
    Project project;
    TestResults *results;
} Collection;

static GPtrArray *report_paths(const Collection *collection)
{
    if (json_get_bool(collection->arguments, "collected"))
        return output_files_collected(collection->folder);
    GPtrArray *paths = g_ptr_array_new();
    g_autofree char *written = g_build_filename(collection->folder, REPORT_FILE, NULL);
    if (g_file_test(written, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, REPORT_FILE);
    else if (collection->runner->read_log != NULL)
        g_ptr_array_add(paths, "log");
    return paths;
}

static void read_reports(const Collection *collection, json_t *read)
{
    const char *dir = json_get_text(collection->arguments, "dir");
    const char *workspace = json_get_text(collection->arguments, "workspace");
    g_autofree char *folder = g_canonicalize_filename(dir, workspace);
    g_autofree char *go_mod = project_read(&collection->project, dir, "go.mod");
    g_autofree char *module = go_module_path(go_mod);
    g_auto(GStrv) units = json_dup_strings(collection->arguments, "units");
    const ReportContext context = {folder, module, (Strings)units,
                                   json_get_int(collection->arguments, "status") != 0 &&
                                       !json_get_bool(collection->arguments, "stopped")};
    const char *coverage = json_get_text(collection->arguments, "coverage");
    g_autoptr(GPtrArray) paths = report_paths(collection);
    FOR_EACH(const char, path, paths) {
        if (text_equal(path_below("tree", path), coverage) && coverage != NULL)
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(Blob) report = output_file_read(collection->folder, path, &error);
        if (report == NULL)
            test_results_cut_short(collection->results, "%s", error->message);
        else if (text_equal(path, "log"))
            collection->runner->read_log(report, &context, collection->results);
        else
            collection->runner->read(report, &context, collection->results);
        json_array_append_new(read, json_text(path));
    }
    if (json_array_size(read) == 0)
        test_results_cut_short(collection->results, "it wrote no report");
}

/* The log was scrubbed as it was written, so it may be cut anywhere. */
static char *read_log_tail(const Collection *collection)
{
    g_autoptr(Blob) log = output_file_read(collection->folder, "log", NULL);
    if (log == NULL)
        return g_strdup("");
    size_t skipped = log->size - MIN(log->size, LOG_TAIL);
    return g_utf8_make_valid(log->bytes + skipped, (gssize)(log->size - skipped));
}

/* The exit status counts where the report does not explain it. */
static void add_command_outcome(const Collection *collection)
{
    TestResults *results = collection->results;
    json_int_t status = json_get_int(collection->arguments, "status");
    bool ran_through = results->cases->len > 0 && results->cut_short == NULL;
    if (json_get_bool(collection->arguments, "stopped") || results->counts[OUTCOME_FAILED] > 0 ||
        (ran_through && json_get_bool(collection->arguments, "partial")))
        return;
    if (status != 0 && status != collection->runner->no_tests_status)
        test_results_add(results, NULL, NULL, OUTCOME_FAILED, NULL);
    else if (collection->runner->read == NULL)
        test_results_add(results, NULL, NULL, OUTCOME_PASSED, NULL);
}

static void digest_failures(const Collection *collection, const CheckInput *input)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(input->policy, NULL);
    const Project head = {input->view, input->change->head};
    g_autofree char *log = read_log_tail(collection);
    const FailureContext context = {scrubber, &collection->project, &head,
                                    json_get_text(collection->arguments, "dir"),
                                    json_get_text(collection->arguments, "workspace")};
    size_t digested = 0;
    FOR_EACH(const TestCase, test, collection->results->cases) {
        if (test->failure == NULL)
            continue;
        if (digested++ >= DIGEST_LIMIT) {
            text_set(&test->failure->text, "");
            continue;
        }
        bool ended_the_run =
            test == list_at(collection->results->cases, collection->results->cases->len - 1) &&
            collection->results->cut_short != NULL;
        if (text_empty(test->failure->text) && (*test->name == '\0' || ended_the_run))
            text_set(&test->failure->text, log);
        failure_digest(test, &context);
    }
}

static bool collect_results(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(TestResults) results = test_results_new();
    Collection collection = {input->arguments,
                             runner_find(json_get_text(input->arguments, "runner")),
                             json_get_text(input->arguments, "folder"),
                             {input->view},
                             results};
    if (collection.runner == NULL ||
        !object_id_parse(&collection.project.commit, json_get_text(input->arguments, "commit")))
        return fail(error, GATE_ERROR_INPUT, "no runner or commit was given for the test results");
    json_t *read = json_array();
    json_object_set_new(output->facts, "reports", read);
    if (collection.runner->read != NULL)
        read_reports(&collection, read);
    add_command_outcome(&collection);
    if (results->counts[OUTCOME_FAILED] > 0)
        digest_failures(&collection, input);
    test_results_to_json(results, output->facts);
    return true;
}

const Check check_test_results = {"test-results", collect_results};
