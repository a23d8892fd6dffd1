#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

static Outcome outcome_of(const char *result)
{
    if (text_equal(result, "OK"))
        return OUTCOME_PASSED;
    return strings_contain(STRINGS("SKIP", "EXPECTEDFAIL", "IGNORED"), result) ? OUTCOME_SKIPPED
                                                                               : OUTCOME_FAILED;
}

void report_read_meson(const Blob *report, G_GNUC_UNUSED const ReportContext *context,
                       TestResults *results)
{
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autoptr(json_t) test = report_parse_json(line.start, line.length);
        const char *shown = json_get_text(test, "name");
        const char *result = json_get_text(test, "result");
        if (text_empty(shown) || result == NULL) {
            test_results_cut_short(results, "line %u of its report is damaged", line.number);
            continue;
        }
        /* Versions differ in how they put the project and the suite before the name. */
        g_autofree char *name = regex_remove(REGEX("^(.* / |.*:)(?=.)"), shown);
        g_autofree char *text = g_strdup_printf(
            "%s%s%s, with status %lld", json_get_text(test, "stdout") ?: "",
            json_get_text(test, "stderr") ?: "", result, json_get_int(test, "returncode"));
        test_results_add(results, NULL, name, outcome_of(result), text);
    }
}
