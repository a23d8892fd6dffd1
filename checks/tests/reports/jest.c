#include "checks/tests/reports/reports.h"

static Outcome outcome_of(const json_t *entry)
{
    const char *status = json_get_text(entry, "status");
    if (text_equal(status, "passed"))
        return OUTCOME_PASSED;
    bool skipped = strings_contain(STRINGS("pending", "skipped", "todo", "disabled"), status);
    return skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED;
}

static void read_test(const json_t *test, const char *unit, TestResults *results)
{
    g_auto(GStrv) messages = json_dup_strings(test, "failureMessages");
    g_autofree char *text = messages != NULL ? g_strjoinv("\n", messages) : NULL;
    /* Some versions of vitest start the name with a space. */
    g_autofree char *name = g_strdup(json_get_text(test, "fullName"));
    TestCase *added = test_results_add(
        results, unit, text_empty(name) ? "unnamed test" : g_strchug(name), outcome_of(test), text);
    /* jest counts the tries, and vitest keeps the errors of those that failed. */
    added->retried = added->outcome == OUTCOME_PASSED &&
                     (json_get_int(test, "invocations") > 1 || !text_empty(text));
}

static void read_file(const json_t *file, const ReportContext *context, TestResults *results)
{
    const char *unit = report_relative_path(context, json_get_text(file, "name"));
    const json_t *tests = json_object_get(file, "assertionResults");
    size_t failures = results->counts[OUTCOME_FAILED];
    for (size_t i = 0; i < json_array_size(tests); i++)
        read_test(json_array_get(tests, i), unit, results);
    if (text_equal(json_get_text(file, "status"), "failed") &&
        results->counts[OUTCOME_FAILED] == failures)
        test_results_add(results, unit, NULL, OUTCOME_FAILED, json_get_text(file, "message"));
}

void report_read_jest(const Blob *report, const ReportContext *context, TestResults *results)
{
    if (g_str_has_prefix(report->bytes, "{\"event\":")) {
        report_read_events(report, context, results);
        return;
    }
    g_autoptr(json_t) root = report_parse_json(report->bytes, report->size);
    const json_t *files = json_object_get(root, "testResults");
    if (!json_is_array(files)) {
        test_results_cut_short(results, "its report is not the JSON that jest writes");
        return;
    }
    for (size_t i = 0; i < json_array_size(files); i++)
        read_file(json_array_get(files, i), context, results);
    if (json_get_bool(root, "wasInterrupted"))
        test_results_cut_short(results, "it was interrupted");
}
