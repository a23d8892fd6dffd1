#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 16, INDENT = 4 };

typedef struct {
    TestResults *results;
    char *subtests[DEPTH_LIMIT]; /* the name of the open one at each depth */
    GString *diagnosis;          /* what follows the last failure */
    TestCase *failed;
    bool in_yaml, has_plan;
    guint64 planned, points;
} Reader;

static void finish_failure(Reader *reader)
{
    if (reader->failed != NULL)
        text_set(&reader->failed->failure->text, reader->diagnosis->str);
    reader->failed = NULL;
    g_string_truncate(reader->diagnosis, 0);
}

static size_t depth_of(const char *indent)
{
    return MIN(strlen(indent) / INDENT, DEPTH_LIMIT - 1);
}

static bool read_point(Reader *reader, const char *line)
{
    enum { SPACES = 1, NOT, NUMBER, REST };
    g_auto(GStrv) point = regex_groups(REGEX("^( *+)(not )?ok\\b *(\\d*) *(?:- )?(.*)"), line);
    if (point == NULL)
        return false;
    finish_failure(reader);
    size_t depth = depth_of(point[SPACES]);
    reader->points += depth == 0;

    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t outer = 0; outer < depth; outer++) {
        if (reader->subtests[outer] != NULL)
            g_string_append_printf(name, "%s > ", reader->subtests[outer]);
    }
    const GRegex *directive = REGEX("(?i)(?<!\\\\)# *(skip|todo|time=).*");
    g_autofree char *title = g_strstrip(regex_remove(directive, point[REST]));
    g_string_append(name, *title != '\0' ? title : "unnamed test");

    Outcome outcome = *point[NOT] != '\0' ? OUTCOME_FAILED : OUTCOME_PASSED;
    if (regex_finds(REGEX("(?i)(?<!\\\\)# *todo"), point[REST]) ||
        (outcome == OUTCOME_PASSED && regex_finds(REGEX("(?i)(?<!\\\\)# *skip"), point[REST])))
        outcome = OUTCOME_SKIPPED;
    TestCase *test = test_results_add(reader->results, NULL, name->str, outcome, NULL);
    reader->failed = outcome == OUTCOME_FAILED ? test : NULL;
    return true;
}

static bool read_structure(Reader *reader, const char *line)
{
    g_auto(GStrv) subtest = regex_groups(REGEX("^( *+)# Subtest: (.{1,200})"), line);
    g_autofree char *count = regex_capture(REGEX("^1\\.\\.(\\d+)"), line);
    if (subtest != NULL) {
        text_set(&reader->subtests[depth_of(subtest[1])], subtest[2]);
    } else if (count != NULL) {
        reader->has_plan = true;
        reader->planned += g_ascii_strtoull(count, NULL, 10);
    } else if (g_str_has_prefix(line, "Bail out!")) {
        test_results_cut_short(reader->results, "it bailed out");
    } else {
        return false;
    }
    finish_failure(reader);
    return true;
}

static void read_line(Reader *reader, const char *line)
{
    if (regex_finds(REGEX("^ ++(---|\\.\\.\\.)$"), line)) {
        reader->in_yaml = g_str_has_suffix(line, "-");
        return;
    }
    reader->in_yaml &= line[0] == ' ' || line[0] == '\0';
    if (!reader->in_yaml && (read_point(reader, line) || read_structure(reader, line)))
        return;
    if (reader->failed != NULL)
        g_string_append_printf(reader->diagnosis, "%s\n", line + (line[0] == '#'));
}

void report_read_tap(const Blob *report, G_GNUC_UNUSED const ReportContext *context,
                     TestResults *results)
{
    g_autoptr(GString) diagnosis = g_string_new(NULL);
    Reader reader = {results, .diagnosis = diagnosis};
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *raw = g_strndup(line.start, line.length);
        g_autofree char *plain = regex_remove_colours(raw);
        read_line(&reader, plain);
    }
    finish_failure(&reader);
    if (reader.points < reader.planned)
        test_results_cut_short(results,
                               "only %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " tests ran",
                               reader.points, reader.planned);
    else if (!reader.has_plan && reader.points > 0)
        test_results_cut_short(results, "its TAP has no plan, such as `1..4`");
    for (size_t depth = 0; depth < DEPTH_LIMIT; depth++)
        g_free(reader.subtests[depth]);
}
