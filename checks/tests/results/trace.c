#include "checks/tests/results/trace.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { ERRORS_LIMIT = 200 };

typedef struct {
    const ReportContext *context;
    GTree *known; /* a test's id to its caller's `probes` */
    json_t *callers, *mutants;
    char *started; /* the program that CTest is running */
} Reader;

/* Go's probes know the test only as the function at the bottom of the stack. */
static char *name_of(const Reader *reader, const json_t *hit)
{
    const char *function = json_get_text(hit, "function");
    if (function != NULL)
        return regex_capture(REGEX("\\.((?:Test|Fuzz)[^./]*+)[^/]*+$"), function);
    return g_strdup(json_get_text(hit, "name") ?: reader->started);
}

static void add_hit(Reader *reader, const json_t *hit)
{
    const char *given = json_get_text(hit, "unit") ?: "";
    const char *unit = text_equal(given, reader->context->folder)
                           ? "."
                           : report_relative_path(reader->context, given);
    g_autofree char *name = name_of(reader, hit);
    g_autofree char *id = g_strconcat(unit, "::", name, NULL);
    if (!string_map_has(reader->known, id)) {
        json_t *probes = json_array();
        json_array_append_new(reader->callers,
                              json_pack("{so so so}", "unit", json_text(unit), "name",
                                        json_text(name ?: ""), "probes", probes));
        string_map_put(reader->known, id, probes);
    }
    json_array_append(g_tree_lookup(reader->known, id), json_object_get(hit, "probe"));
}

static void read_line(Reader *reader, const Line *line)
{
    g_autoptr(json_t) hit =
        *line->start == '{' ? report_parse_json(line->start, line->length) : NULL;
    if (json_get_int(hit, "probe") > 0) {
        add_hit(reader, hit);
    } else if (json_get_int(hit, "mutant") > 0) {
        g_autofree char *number = g_strdup_printf("%lld", json_get_int(hit, "mutant"));
        json_put_text(reader->mutants, number, json_get_text(hit, "kind") ?: "");
    } else {
        g_autofree char *text = g_strndup(line->start, line->length);
        g_autofree char *started = report_ctest_start(text);
        if (started != NULL)
            text_set(&reader->started, started);
    }
}

void trace_read(const Blob *trace, const ReportContext *context, json_t *facts)
{
    g_autoptr(GTree) known = string_map_new(NULL);
    Reader reader = {context, known, json_array(), json_object()};
    for (Line line = {0}; text_next_line(trace, &line);)
        read_line(&reader, &line);
    g_free(reader.started);
    json_object_set_new(facts, "callers", reader.callers);
    json_object_set_new(facts, "mutants", reader.mutants);
}

static json_t *read_trial(const Blob *events, const ReportContext *context)
{
    g_autoptr(TestResults) results = test_results_new();
    report_read_events(events, context, results);
    test_results_forget_texts(results);
    json_t *trial = json_object();
    test_results_to_json(results, trial);
    json_put_bool(trial, "hung", pattern_finds_in_blob("(?m)^\\{\"event\": ?\"hung\"", events));
    return trial;
}

json_t *trace_read_trials(const Blob *report, const ReportContext *context)
{
    json_t *trials = json_array();
    const char *start = NULL;
    for (Line line = {0}; text_next_line(report, &line);) {
        if (!regex_finds_in(REGEX("^\\{\"event\": ?\"trial\""), line.start, line.length))
            continue;
        if (start != NULL)
            json_array_append_new(trials,
                                  read_trial(&(Blob){"", start, line.start - start}, context));
        start = line.start;
    }
    if (start != NULL)
        json_array_append_new(
            trials, read_trial(&(Blob){"", start, report->bytes + report->size - start}, context));
    return trials;
}

json_t *trace_read_build_errors(const Blob *log)
{
    /* As gcc and clang, rustc and Go write them. */
    const GRegex *place =
        REGEX("(?m)(?|([^\\s/:]++):(\\d++):\\d++: (?:fatal )?error|"
              "^error.*+\\n *+--> (?:\\S*/)?([^\\s/:]++):(\\d++)|([\\w.-]+\\.go):(\\d++):\\d++: )");
    g_autofree char *plain = regex_remove_colours(log->bytes);
    json_t *errors = json_array();
    FOR_EACH_MATCH(match, place, plain) {
        g_autofree char *file = g_match_info_fetch(match, 1);
        g_autofree char *line = g_match_info_fetch(match, 2);
        json_array_append_new(errors, json_pack("[oI]", json_text(file),
                                                (json_int_t)g_ascii_strtoll(line, NULL, 10)));
        if (json_array_size(errors) == ERRORS_LIMIT)
            break;
    }
    return errors;
}
