#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

static Outcome outcome_of(const char *word)
{
    if (text_equal(word, "Passed"))
        return OUTCOME_PASSED;
    bool skipped = text_equal(word, "Skipped") || g_str_has_prefix(word, "Not Run (Disabled)");
    return skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED;
}

char *report_ctest_start(const char *line)
{
    return regex_capture(REGEX("^ ++Start ++\\d++: (.++)"), line);
}

void report_read_ctest_log(const Blob *report, G_GNUC_UNUSED const ReportContext *context,
                           TestResults *results)
{
    g_autoptr(GTree) running = string_map_new(NULL);
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *text = g_strndup(line.start, line.length);
        g_autofree char *started = report_ctest_start(text);
        g_auto(GStrv) ended = regex_groups(
            REGEX("^ *+\\d++/\\d++ Test ++#\\d++: (.+?) \\.++[ *]{3}(.+?) ++[\\d.]++ sec$"), text);
        if (started != NULL)
            string_map_put(running, started, NULL);
        if (ended != NULL && g_tree_remove(running, ended[1]))
            test_results_add(results, NULL, ended[1], outcome_of(ended[2]), NULL);
    }
    if (g_tree_nnodes(running) > 0)
        test_results_cut_short(results, "it ended during `%s`",
                               (const char *)g_tree_node_key(g_tree_node_first(running)));
    test_results_cut_short(results, "it wrote no report");
}
