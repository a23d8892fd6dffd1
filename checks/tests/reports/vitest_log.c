#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

static void read_line(const char *line, TestResults *results)
{
    enum { MARK = 1, UNIT, TITLES };
    g_auto(GStrv) test =
        regex_groups(REGEX("^ (✓|×|↓) (?:\\|[^|]*+\\| )?(.+?) > (.+?)(?: \\d++ms)?$"), line);
    if (test == NULL)
        return;
    g_auto(GStrv) titles = g_strsplit(test[TITLES], " > ", -1);
    g_autofree char *name = g_strjoinv(" ", titles);
    Outcome outcome = text_equal(test[MARK], "✓")   ? OUTCOME_PASSED
                      : text_equal(test[MARK], "×") ? OUTCOME_FAILED
                                                    : OUTCOME_SKIPPED;
    test_results_add(results, test[UNIT], name, outcome, NULL);
}

void report_read_vitest_log(const Blob *report, G_GNUC_UNUSED const ReportContext *context,
                            TestResults *results)
{
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *raw = g_strndup(line.start, line.length);
        g_autofree char *plain = regex_remove_colours(raw);
        read_line(plain, results);
    }
    test_results_cut_short(results, "it wrote no report");
}
