/* Turns what a test command left behind into results. */
#include "checks/output/excerpt.h"
#include "checks/tests/checks.h"
#include "checks/tests/results/failure.h"
#include "checks/tests/results/hidden.h"
#include "checks/tests/results/output_files.h"
#include "checks/tests/results/trace.h"
#include "checks/tests/runners/invocation.h"
#include "gate/base/formats/json_decode.h"
#include "gate/base/regex.h"

/* Failures past this many keep their place in the count, and no more. */
enum { SUMMARY_LIMIT = 2000, LOG_TAIL = 32 * 1024 };

typedef struct {
    /* See check_test_results. */
    const char *folder, *workspace, *dir, *coverage;
    GStrv units;
    int status;
    bool stopped, collected, partial;
    Invocation *invocation;
    const Runner *runner; /* the invocation's */
    Selection *selection;
    Project project;
    TestResults *results;
} Collection;

static GPtrArray *report_paths(const Collection *collection)
{
    if (collection->collected)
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
    g_autofree char *folder = g_canonicalize_filename(collection->dir, collection->workspace);
    g_autofree char *go_mod = project_read(&collection->project, collection->dir, "go.mod");
    g_autofree char *module = go_module_path(go_mod);
    const ReportContext context = {folder, module, (Strings)collection->units,
                                   collection->status != 0 && !collection->stopped};
    g_autoptr(GPtrArray) paths = report_paths(collection);
    FOR_EACH(const char, path, paths) {
        if (text_equal(path_below("tree", path), collection->coverage) &&
            collection->coverage != NULL)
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
    /* The chosen classes may all be abstract, and Maven then writes nothing. */
    bool may_have_none = collection->runner->report_files != NULL &&
                         collection->runner->runs_file != NULL && collection->partial &&
                         collection->status == 0 && !collection->stopped;
    if (json_array_size(read) == 0 && !may_have_none)
        test_results_cut_short(collection->results, "it wrote no report");
}

/* The log was scrubbed as it was written, so it may be cut anywhere. */
static char *read_short_log(const Collection *collection)
{
    g_autoptr(Blob) log = output_file_read(collection->folder, "log", NULL);
    return log != NULL ? output_shorten(log, LOG_TAIL) : g_strdup("");
}

/* A failed test explains the exit status, but not what else the command found wrong. */
static void add_low_coverage(const Collection *collection)
{
    g_autofree char *log = read_short_log(collection);
    g_autofree char *line = failure_of_coverage(log);
    if (line != NULL)
        test_results_add(collection->results, NULL, NULL, OUTCOME_FAILED, line);
}

/* The exit status counts where the report does not explain it. */
static void add_command_outcome(const Collection *collection)
{
    TestResults *results = collection->results;
    bool ran_through = results->cases->len > 0 && results->cut_short == NULL;
    bool found_none =
        results->cases->len == 0 && collection->status == collection->runner->no_tests_status;
    if (collection->stopped || (ran_through && collection->partial))
        return;
    if (results->counts[OUTCOME_FAILED] > 0) {
        if (ran_through && collection->status != 0)
            add_low_coverage(collection);
        return;
    }
    if (collection->status != 0 && !found_none)
        test_results_add(results, NULL, NULL, OUTCOME_FAILED, NULL);
    else if (collection->runner->read == NULL)
        test_results_add(results, NULL, NULL, OUTCOME_PASSED, NULL);
}

static Hidden find_hidden(const Collection *collection)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    FOR_EACH_STRING(unit, collection->units) {
        if (selection_includes(collection->selection, unit))
            g_ptr_array_add(units, (char *)unit);
    }
    g_ptr_array_add(units, NULL);
    return hidden_by_failure(&(FailedRun){collection->invocation, collection->results,
                                          &collection->project, collection->dir,
                                          (Strings)units->pdata, collection->status});
}

/* vitest's report abridges the values, and only its log has their difference: after a line that
 * ends in the test's titles, and the message. */
static void show_difference(const TestCase *test, const char *log)
{
    static const char legend[] = "\n\n- Expected";
    const char *message = test->failure->excerpt;
    g_autofree char *heading = g_strconcat(test->name, "\n", message, legend, NULL);
    const char *found = *test->name != '\0' && strstr(message, "…") ? strstr(log, heading) : NULL;
    if (found == NULL)
        return;
    g_free(test->failure->excerpt);
    test->failure->excerpt = excerpt_of_failure(found + strlen(test->name));
}

static void summarise_failures(const Collection *collection, const CheckInput *input)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(input->policy, NULL);
    const Project head = {input->view, input->change->head};
    g_autofree char *log = read_short_log(collection);
    g_autoptr(GTree) origins = string_map_new(g_free);
    const FailureContext context = {scrubber,        &collection->project,  &head,
                                    collection->dir, collection->workspace, origins};
    g_autofree char *plain = regex_remove_colours(log);
    g_autofree char *titled = regex_replace(REGEX(" > (?=.{0,500}+\\nAssertionError)"), plain, " ");
    size_t summarised = 0;
    FOR_EACH(const TestCase, test, collection->results->cases) {
        if (test->failure == NULL)
            continue;
        if (summarised++ >= SUMMARY_LIMIT) {
            text_set(&test->failure->text, "");
            continue;
        }
        bool ended_the_run =
            test == list_at(collection->results->cases, collection->results->cases->len - 1) &&
            collection->results->cut_short != NULL;
        if (text_empty(test->failure->text) && (*test->name == '\0' || ended_the_run))
            text_set(&test->failure->text, log);
        failure_summarise(test, &context);
        show_difference(test, titled);
    }
}

/* PHPUnit, for one, can exit with 0 when the code does not parse. */
static void find_complaint(const Collection *collection)
{
    g_autofree char *log = read_short_log(collection);
    g_autofree char *plain = regex_remove_colours(log);
    g_autofree char *excerpt = excerpt_of_failure(plain);
    if (regex_finds(REGEX("(?i)error|exception|fatal"), excerpt))
        collection->results->complaint = failure_make_relative(excerpt, collection->workspace);
}

static Blob *read_or_empty(const Collection *collection, const char *path)
{
    return output_file_read(collection->folder, path, NULL) ?: blob_new_take(path, g_strdup(""), 0);
}

static bool read_probes(const Collection *collection, json_t *facts, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(collection->dir, collection->workspace);
    const ReportContext context = {folder};
    bool has_trace = path_exists(collection->folder, TRACE_FILE);
    g_autoptr(Blob) trace = has_trace ? output_file_read(collection->folder, TRACE_FILE, error)
                                      : read_or_empty(collection, TRACE_FILE);
    if (trace == NULL)
        return false;
    trace_read(trace, &context, facts);
    test_results_forget_texts(collection->results);
    if (selection_has_trials(collection->selection)) {
        g_autoptr(Blob) report = read_or_empty(collection, REPORT_FILE);
        json_object_set_new(facts, "trials", trace_read_trials(report, &context));
    } else if (selection_is_traced(collection->selection) && collection->status != 0) {
        g_autoptr(Blob) log = read_or_empty(collection, "log");
        json_object_set_new(facts, "build_errors", trace_read_build_errors(log));
    }
    return true;
}

static void collection_clear(Collection *collection)
{
    g_strfreev(collection->units);
    g_clear_pointer(&collection->invocation, invocation_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collection, collection_clear)

static bool read_arguments(Collection *self, const json_t *arguments, GError **error)
{
    const char *commit;
    json_t *invocation;
    if (!json_decode(arguments, error, JSON_TEXT("folder", &self->folder),
                     JSON_TEXT("workspace", &self->workspace), JSON_TEXT("dir", &self->dir),
                     JSON_TEXT("commit", &commit), JSON_MAP("invocation", &invocation),
                     JSON_MAP("selection", &self->selection),
                     JSON_OPTIONAL_TEXT("coverage", &self->coverage),
                     JSON_TEXTS("units", &self->units), JSON_INT("status", &self->status),
                     JSON_BOOL("stopped", &self->stopped), JSON_BOOL("collected", &self->collected),
                     JSON_BOOL("partial", &self->partial)) ||
        (self->invocation = invocation_from_json(invocation, error)) == NULL)
        return false;
    self->runner = self->invocation->runner;
    return object_id_parse(&self->project.commit, commit) ||
           fail(error, GATE_ERROR_INPUT, "no commit was given for the test results");
}

static bool collect_results(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(TestResults) results = test_results_new();
    g_auto(Collection) collection = {.project = {input->view}, .results = results};
    if (!read_arguments(&collection, input->arguments, error))
        return false;
    json_t *read = json_array();
    json_object_set_new(output->facts, "reports", read);
    bool is_instrumented = selection_is_instrumented(collection.selection);
    if (collection.runner->read != NULL && !selection_has_trials(collection.selection))
        read_reports(&collection, read);
    if (results->counts[OUTCOME_FAILED] > 0 && !is_instrumented)
        results->hidden = find_hidden(&collection);
    add_command_outcome(&collection);
    if (results->counts[OUTCOME_FAILED] > 0 && !is_instrumented)
        summarise_failures(&collection, input);
    if (results->cases->len == 0 && !is_instrumented)
        find_complaint(&collection);
    if (is_instrumented && !read_probes(&collection, output->facts, error))
        return false;
    test_results_to_json(results, output->facts);
    return true;
}

const Check check_test_results = {"test-results", collect_results};
