#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

typedef struct {
    TestResults *results;
    const ReportContext *context;
    char *unit;
    bool running;    /* between "running 3 tests" and "test result:" */
    char *waiting;   /* a test whose name is printed, but not yet its outcome */
    GTree *failures; /* the unit's, by the name as printed */
    TestCase *explained;
    GString *text;
} Reader;

static void finish_text(Reader *reader)
{
    if (reader->explained != NULL)
        text_set(&reader->explained->failure->text, reader->text->str);
    reader->explained = NULL;
    g_string_truncate(reader->text, 0);
}

static void finish_unit(Reader *reader)
{
    finish_text(reader);
    if (reader->running)
        report_add_unfinished(reader->results, reader->context, reader->unit, NULL, NULL);
    reader->running = false;
    g_clear_pointer(&reader->waiting, g_free);
    g_tree_remove_all(reader->failures);
}

static void add_test(Reader *reader, const char *printed, const char *word)
{
    Outcome outcome = text_equal(word, "ok")       ? OUTCOME_PASSED
                      : text_equal(word, "FAILED") ? OUTCOME_FAILED
                                                   : OUTCOME_SKIPPED;
    /* A documentation test is named after its line, which any edit above it moves. */
    g_autofree char *name = regex_remove(REGEX(" \\(line \\d+\\)"), printed);
    TestCase *test = test_results_add(reader->results, reader->unit, name, outcome, NULL);
    if (outcome == OUTCOME_FAILED)
        string_map_put(reader->failures, printed, test);
}

/* What a test prints can come between its name and its outcome. */
static void read_outcome(Reader *reader, const char *line)
{
    g_auto(GStrv) start = regex_groups(
        REGEX("^test (.+?)(?: - should panic| - compile(?: fail)?)? \\.\\.\\. (.*)"), line);
    if (start != NULL)
        text_set(&reader->waiting, start[1]);
    g_autofree char *word =
        regex_capture(REGEX("^(ok|FAILED|ignored)\\b"), start != NULL ? start[2] : line);
    if (word != NULL && reader->waiting != NULL) {
        add_test(reader, reader->waiting, word);
        g_clear_pointer(&reader->waiting, g_free);
    }
}

static void read_in_unit(Reader *reader, const char *line)
{
    g_autofree char *heading = regex_capture(REGEX("^---- (.+) stdout ----$"), line);
    if (heading != NULL || text_equal(line, "failures:")) {
        finish_text(reader);
        reader->explained = heading != NULL ? g_tree_lookup(reader->failures, heading) : NULL;
    } else if (g_str_has_prefix(line, "test result: ")) {
        reader->running = false;
    } else if (reader->explained != NULL) {
        g_string_append_printf(reader->text, "%s\n", line);
    } else {
        read_outcome(reader, line);
    }
}

static void read_line(Reader *reader, const char *line)
{
    g_autofree char *unit =
        regex_capture(REGEX("^ ++(?|Running (?:unittests )?(\\S+) \\(|(Doc-tests \\S+))"), line);
    if (unit != NULL) {
        finish_unit(reader);
        text_set(&reader->unit, unit);
    } else if (regex_finds(REGEX("^running \\d+ tests?$"), line)) {
        reader->running = true;
    } else if (reader->running) {
        read_in_unit(reader, line);
    }
}

void report_read_libtest(const Blob *report, const ReportContext *context, TestResults *results)
{
    g_autoptr(GTree) failures = string_map_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {results, context, g_strdup("cargo"), .failures = failures, .text = text};
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *raw = g_strndup(line.start, line.length);
        g_autofree char *plain = regex_remove_colours(raw);
        read_line(&reader, plain);
    }
    finish_unit(&reader);
    g_free(reader.unit);
}
