/* The TAP that Bats gives its formatters, which also says when a file or a test begins. */
#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

typedef struct {
    TestResults *results;
    const ReportContext *context;
    char *unit, *running;
    TestCase *failed; /* the last result, if it is a failure */
    GString *diagnosis;
    guint64 planned;
    bool has_plan;
} Reader;

static void finish_failure(Reader *reader)
{
    g_autofree char *text = regex_replace(REGEX(", line (\\d+)"), reader->diagnosis->str, ":\\1");
    if (reader->failed != NULL)
        text_set(&reader->failed->failure->text, text);
    reader->failed = NULL;
    g_string_truncate(reader->diagnosis, 0);
}

static void read_result(Reader *reader, bool passed, const char *rest)
{
    g_autofree char *title = regex_remove(REGEX("( in \\d+ms)?( # (skip|timeout).*)?$"), rest);
    bool is_fixture =
        regex_finds(REGEX("^((setup|teardown)_(file|suite)( failed)?|bats-gather-tests)$"), title);
    Outcome outcome = !passed                           ? OUTCOME_FAILED
                      : strstr(rest, " # skip") != NULL ? OUTCOME_SKIPPED
                                                        : OUTCOME_PASSED;
    TestCase *test =
        test_results_add(reader->results, reader->unit, is_fixture ? NULL : title, outcome, NULL);
    reader->failed = passed ? NULL : test;
    g_clear_pointer(&reader->running, g_free);
}

static void read_line(Reader *reader, const char *line)
{
    g_auto(GStrv) parts = regex_groups(
        REGEX("^(?|(suite) (.++)|(begin|ok|not ok) \\d++ (.*+)|(1)\\.\\.(\\d++)$)"), line);
    if (parts == NULL) {
        if (reader->failed != NULL && *line == '#')
            g_string_append_printf(reader->diagnosis, "%s\n", line + 1);
        return;
    }
    finish_failure(reader);
    if (text_equal(parts[1], "suite")) {
        text_set(&reader->unit, report_relative_path(reader->context, parts[2]));
    } else if (text_equal(parts[1], "begin")) {
        text_set(&reader->running, parts[2]);
    } else if (text_equal(parts[1], "1")) {
        reader->has_plan = true;
        reader->planned += g_ascii_strtoull(parts[2], NULL, 10);
    } else {
        read_result(reader, text_equal(parts[1], "ok"), parts[2]);
    }
}

void report_read_bats(const Blob *report, const ReportContext *context, TestResults *results)
{
    g_autoptr(GString) diagnosis = g_string_new(NULL);
    Reader reader = {results, context, .diagnosis = diagnosis};
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *text = g_strndup(line.start, line.length);
        read_line(&reader, text);
    }
    finish_failure(&reader);
    if (reader.running != NULL)
        report_add_unfinished(results, context, reader.unit, reader.running, NULL);
    if (!reader.has_plan)
        test_results_cut_short(results, "it wrote no report");
    else if (results->cases->len < reader.planned)
        test_results_cut_short(results, "only %u of %" G_GUINT64_FORMAT " tests ran",
                               results->cases->len, reader.planned);
    g_free(reader.unit);
    g_free(reader.running);
}
