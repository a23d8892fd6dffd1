#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 16, INDENT = 4, TEXT_LIMIT = 16 * 1024 };

typedef struct {
    char *title;       /* NULL if none is open at this depth */
    GString *failures; /* of its own assertions */
    bool has_assertions, has_failed_child;
    char *result; /* its line, if that came before its content */
} Subtest;

typedef struct {
    TestResults *results;
    const ReportContext *context;
    Subtest open[DEPTH_LIMIT];
    /* A result waits for its diagnosis, and for the brace that would make it a subtest's. */
    char *point;
    GString *diagnosis;
    size_t point_depth, key_indent;
    bool in_yaml, in_stack, in_useful_key, has_ended;
} Reader;

static char *title_of(const char *line)
{
    g_autofree char *escaped = regex_remove(
        REGEX("^ *+(# Subtest:?|(not )?ok *\\d*( -)?) *|(?<!\\\\) *# *(?i:skip|todo|time=).*"),
        line);
    return regex_replace(REGEX("\\\\([\\\\#])"), escaped, "\\1");
}

static bool has_failed(const char *point)
{
    return regex_finds(REGEX("^ *+not ok(?!.*(?<!\\\\)# *(?i:todo))"), point);
}

static bool is_skipped(const char *point)
{
    return !has_failed(point) && regex_finds(REGEX("(?<!\\\\)# *(?i:skip|todo)"), point);
}

static void add_case(const Reader *reader, size_t depth, const char *title, Outcome outcome,
                     const char *text)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t outer = 1; outer < depth; outer++)
        g_string_append_printf(name, "%s" TAP_NAME_SEPARATOR, reader->open[outer].title ?: "");
    g_string_append(name, title ?: "");
    test_results_add(reader->results, report_relative_path(reader->context, reader->open[0].title),
                     name->str, outcome, text);
}

static void open_subtest(Reader *reader, size_t depth, const char *line, const char *result)
{
    Subtest *subtest = &reader->open[depth];
    g_free(subtest->title);
    subtest->title = title_of(line);
    subtest->has_assertions = subtest->has_failed_child = false;
    g_string_truncate(subtest->failures, 0);
    text_set(&subtest->result, result);
}

static void close_subtest(Reader *reader, size_t depth, const char *point)
{
    Subtest *subtest = &reader->open[depth];
    const char *failures = subtest->failures->str;
    bool is_explained = *failures != '\0' || subtest->has_failed_child;
    Outcome own = *failures != '\0'   ? OUTCOME_FAILED
                  : is_skipped(point) ? OUTCOME_SKIPPED
                                      : OUTCOME_PASSED;
    if (has_failed(point) && !is_explained)
        add_case(reader, depth, depth > 0 ? subtest->title : NULL, OUTCOME_FAILED, NULL);
    else if (depth > 0)
        add_case(reader, depth, subtest->title, own, failures);
    else if (subtest->has_assertions ||
             (own == OUTCOME_SKIPPED && strstr(point, "no tests found") == NULL))
        add_case(reader, depth, subtest->has_assertions ? TAP_TOP_LEVEL : NULL, own, failures);
    /* A script that only throws when something is wrong. */
    else if (own == OUTCOME_SKIPPED)
        add_case(reader, depth, TAP_TOP_LEVEL, OUTCOME_PASSED, NULL);
    if (depth > 0)
        reader->open[depth - 1].has_failed_child |= has_failed(point);
    g_clear_pointer(&subtest->title, g_free);
}

static void add_assertion(Reader *reader, size_t depth, const char *point)
{
    g_autofree char *title = title_of(point);
    Subtest *parent = &reader->open[depth - 1];
    if (is_skipped(point)) {
        add_case(reader, depth, *title != '\0' ? title : "unnamed test", OUTCOME_SKIPPED, NULL);
        return;
    }
    parent->has_assertions = true;
    if (has_failed(point) && parent->failures->len < TEXT_LIMIT)
        g_string_append_printf(parent->failures, "FAIL: %s\n%s", title, reader->diagnosis->str);
}

static void finish_point(Reader *reader, bool opens_subtest)
{
    g_autofree char *point = g_steal_pointer(&reader->point);
    size_t depth = reader->point_depth;
    if (point == NULL)
        return;
    if (opens_subtest)
        open_subtest(reader, depth, point, point);
    else if (reader->open[depth].title != NULL)
        close_subtest(reader, depth, point);
    else if (depth > 0)
        add_assertion(reader, depth, point);
    else if (has_failed(point))
        test_results_add(reader->results, NULL, NULL, OUTCOME_FAILED, point);
    g_string_truncate(reader->diagnosis, 0);
}

static void read_diagnosis(Reader *reader, const char *line, size_t indent)
{
    if (indent == reader->key_indent) {
        reader->in_yaml = !text_equal(line + indent, "...");
        reader->in_stack = g_str_has_prefix(line + indent, "stack:");
        reader->in_useful_key = regex_finds(REGEX("^ *+(diff|found|wanted|pattern|type):"), line);
    }
    if (reader->diagnosis->len >= TEXT_LIMIT ||
        regex_finds(REGEX("^ *+(\\w+: [|>]-?|@@.*@@)$"), line))
        return;
    if (reader->in_stack || reader->in_useful_key)
        g_string_append_printf(reader->diagnosis, "%s%s\n", reader->in_stack ? "  at " : "",
                               line + indent);
}

static void read_line(Reader *reader, const char *line)
{
    size_t indent = strspn(line, " ");
    size_t depth = MIN(indent / INDENT, DEPTH_LIMIT - 1);
    const char *text = line + indent;
    reader->in_yaml &= indent >= reader->key_indent || *text == '\0';
    if (reader->in_yaml) {
        read_diagnosis(reader, line, indent);
        return;
    }
    if (text_equal(text, "---")) {
        reader->in_yaml = true;
        reader->key_indent = indent;
        return;
    }
    finish_point(reader, text_equal(text, "{"));
    g_autofree char *result =
        text_equal(text, "}") ? g_steal_pointer(&reader->open[depth].result) : NULL;
    if (regex_finds(REGEX("^(not )?ok\\b"), text)) {
        reader->point = regex_remove(REGEX("(?<=\\ds|ms) \\{$"), text);
        reader->point_depth = depth;
        if (!text_equal(reader->point, text))
            finish_point(reader, true);
    } else if (g_str_has_prefix(text, "# Subtest")) {
        open_subtest(reader, depth, text, NULL);
    } else if (result != NULL && reader->open[depth].title != NULL) {
        close_subtest(reader, depth, result);
    } else if (g_str_has_prefix(line, "Bail out!")) {
        test_results_cut_short(reader->results, "it bailed out");
    }
    reader->has_ended |= g_str_has_prefix(line, "# time=");
}

void report_read_node_tap(const Blob *report, const ReportContext *context, TestResults *results)
{
    g_autoptr(GString) diagnosis = g_string_new(NULL);
    Reader reader = {results, context, .diagnosis = diagnosis};
    for (size_t depth = 0; depth < DEPTH_LIMIT; depth++)
        reader.open[depth].failures = g_string_new(NULL);
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *text = g_strndup(line.start, line.length);
        read_line(&reader, text);
    }
    finish_point(&reader, false);
    if (reader.open[0].title != NULL)
        report_add_unfinished(results, context, reader.open[0].title, NULL, NULL);
    if (!reader.has_ended)
        test_results_cut_short(results, "it ended before its report did");
    for (size_t depth = 0; depth < DEPTH_LIMIT; depth++) {
        g_free(reader.open[depth].title);
        g_free(reader.open[depth].result);
        g_string_free(reader.open[depth].failures, true);
    }
}
