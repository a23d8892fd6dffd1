/* Turns what a test command left behind into results. */
#include "checks/tests/checks.h"
#include "checks/tests/failure.h"
#include "checks/tests/leavings.h"
#include "checks/tests/runners/runner.h"

/* Failures past this many keep their place in the count, and no more. */
enum { DIGEST_LIMIT = 2000, LOG_TAIL = 32 * 1024 };

typedef struct {
    const json_t *arguments;
    const Runner *runner;
    const char *folder;
    Project project;
    TestResults *results;
} Harvest;

static GPtrArray *report_paths(const Harvest *harvest)
{
    if (json_get_bool(harvest->arguments, "collected"))
        return leavings_collected(harvest->folder);
    GPtrArray *paths = g_ptr_array_new();
    g_autofree char *written = g_build_filename(harvest->folder, REPORT_FILE, NULL);
    if (g_file_test(written, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, REPORT_FILE);
    else if (harvest->runner->read_log != NULL)
        g_ptr_array_add(paths, "log");
    return paths;
}

static void read_reports(const Harvest *harvest, json_t *read)
{
    const char *dir = json_get_text(harvest->arguments, "dir");
    const char *workspace = json_get_text(harvest->arguments, "workspace");
    g_autofree char *folder = g_canonicalize_filename(dir, workspace);
    g_autofree char *go_mod = project_read(&harvest->project, dir, "go.mod");
    g_autofree char *module = leavings_go_module(go_mod);
    g_auto(GStrv) units = json_dup_strings(harvest->arguments, "units");
    const ReportContext context = {folder, module, (Strings)units,
                                   json_get_int(harvest->arguments, "status") != 0 &&
                                       !json_get_bool(harvest->arguments, "stopped")};
    const char *coverage = json_get_text(harvest->arguments, "coverage");
    g_autoptr(GPtrArray) paths = report_paths(harvest);
    FOR_EACH(const char, path, paths) {
        if (text_equal(path_below("tree", path), coverage) && coverage != NULL)
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(Blob) report = leavings_read(harvest->folder, path, &error);
        if (report == NULL)
            test_results_cut_short(harvest->results, "%s", error->message);
        else if (text_equal(path, "log"))
            harvest->runner->read_log(report, &context, harvest->results);
        else
            harvest->runner->read(report, &context, harvest->results);
        json_array_append_new(read, json_text(path));
    }
    if (json_array_size(read) == 0)
        test_results_cut_short(harvest->results, "it wrote no report");
}

/* The log was scrubbed as it was written, so it may be cut anywhere. */
static char *read_log_tail(const Harvest *harvest)
{
    g_autoptr(Blob) log = leavings_read(harvest->folder, "log", NULL);
    if (log == NULL)
        return g_strdup("");
    size_t skipped = log->size - MIN(log->size, LOG_TAIL);
    return g_utf8_make_valid(log->bytes + skipped, (gssize)(log->size - skipped));
}

/* The exit status counts where the report does not explain it. */
static void add_command_outcome(const Harvest *harvest)
{
    TestResults *results = harvest->results;
    json_int_t status = json_get_int(harvest->arguments, "status");
    bool ran_through = results->cases->len > 0 && results->cut_short == NULL;
    if (json_get_bool(harvest->arguments, "stopped") || results->counts[OUTCOME_FAILED] > 0 ||
        (ran_through && json_get_bool(harvest->arguments, "partial")))
        return;
    if (status != 0 && status != harvest->runner->no_tests_status)
        test_results_add(results, NULL, NULL, OUTCOME_FAILED, NULL);
    else if (harvest->runner->read == NULL)
        test_results_add(results, NULL, NULL, OUTCOME_PASSED, NULL);
}

static void digest_failures(const Harvest *harvest, const CheckInput *input)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(input->policy, NULL);
    const Project head = {input->view, input->change->head};
    g_autofree char *log = read_log_tail(harvest);
    const FailureContext context = {scrubber, &harvest->project, &head,
                                    json_get_text(harvest->arguments, "dir"),
                                    json_get_text(harvest->arguments, "workspace")};
    size_t digested = 0;
    FOR_EACH(const TestCase, test, harvest->results->cases) {
        if (test->failure == NULL)
            continue;
        if (digested++ >= DIGEST_LIMIT) {
            text_set(&test->failure->text, "");
            continue;
        }
        bool ended_the_run =
            test == list_at(harvest->results->cases, harvest->results->cases->len - 1) &&
            harvest->results->cut_short != NULL;
        if (text_empty(test->failure->text) && (*test->name == '\0' || ended_the_run))
            text_set(&test->failure->text, log);
        failure_digest(test, &context);
    }
}

static bool harvest_results(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(TestResults) results = test_results_new();
    Harvest harvest = {input->arguments,
                       runner_find(json_get_text(input->arguments, "runner")),
                       json_get_text(input->arguments, "folder"),
                       {input->view},
                       results};
    if (harvest.runner == NULL ||
        !object_id_parse(&harvest.project.commit, json_get_text(input->arguments, "commit")))
        return fail(error, GATE_ERROR_INPUT, "no runner or commit was given for the test results");
    json_t *read = json_array();
    json_object_set_new(output->facts, "reports", read);
    if (harvest.runner->read != NULL)
        read_reports(&harvest, read);
    add_command_outcome(&harvest);
    if (results->counts[OUTCOME_FAILED] > 0)
        digest_failures(&harvest, input);
    test_results_to_json(results, output->facts);
    return true;
}

const Check check_test_results = {"test-results", harvest_results};
