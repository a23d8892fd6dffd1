#include "stages/tests/strength/weak_spots.h"

#include "checks/tests/coverage/formats.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/core/function_account.h"
#include "stages/tests/strength/record.h"

enum { DIFFS_SHOWN = 3 };

static const char *name_of(const json_t *function)
{
    return json_get_text(function, "name") ?: "";
}

static const char *path_of(const json_t *function)
{
    return json_get_text(function, "path") ?: "";
}

static bool is_never_called(const json_t *function)
{
    return json_get_int(function, "tests") == 0 && !json_get_bool(function, "more_tests");
}

/* As `if (!item) return;` does. */
static bool has_partly_run_line(const json_t *function)
{
    const json_t *sites = json_object_get(function, "lines");
    for (size_t i = 1; i < json_array_size(sites); i++) {
        const json_t *before = json_array_get(sites, i - 1), *site = json_array_get(sites, i);
        if (json_get_int(before, "line") == json_get_int(site, "line") &&
            json_get_int(before, "state") == LINE_RAN && json_get_int(site, "state") == LINE_MISSED)
            return true;
    }
    return false;
}

/* Few projects test the scripts that build and release them. */
static bool is_untested_script(const char *path, const GPtrArray *functions)
{
    FOR_EACH(const json_t, function, functions) {
        if (!is_never_called(function))
            return false;
    }
    return regex_finds(REGEX("^(scripts|hack|\\.?ci|\\.github)/"), path);
}

static char *describe_unrun(const GPtrArray *functions)
{
    g_autoptr(GPtrArray) never_called = g_ptr_array_new();
    g_autoptr(GPtrArray) partly_run = g_ptr_array_new();
    g_autoptr(json_t) sites = json_array();
    bool has_part = false;
    FOR_EACH(const json_t, function, functions) {
        has_part |= has_partly_run_line(function);
        g_ptr_array_add(is_never_called(function) ? never_called : partly_run,
                        (char *)name_of(function));
        if (!is_never_called(function))
            json_array_extend(sites, json_object_get(function, "lines"));
    }
    g_autoptr(json_t) lines = record_missed_among(sites);
    g_autofree char *wholly = function_names_join(never_called, "or");
    g_autofree char *partly = function_names_join(partly_run, "and");
    g_autofree char *which = coverage_describe(lines);
    if (has_part)
        text_setf(&which, "Code on %c%s", g_ascii_tolower(*which), which + 1);
    if (partly_run->len == 0)
        return g_strdup_printf("No test runs %s", wholly);
    if (never_called->len == 0)
        return g_strdup_printf("%s, in %s", which, partly);
    return g_strdup_printf("No test runs %s. %s, in %s", wholly, which, partly);
}

/* One finding for each file. */
static void report_unrun(const json_t *record, FindingList *findings)
{
    g_autoptr(GTree) files = list_map_new();
    FOR_EACH_ITEM(function, record) {
        if (record_count(function, "lines", LINE_MISSED) == 0 ||
            json_get_bool(function, "is_in_coverage_file"))
            continue;
        list_map_add(files, path_of(function), function);
    }
    FOR_EACH_NODE(node, files) {
        const GPtrArray *functions = g_tree_node_value(node);
        if (is_untested_script(g_tree_node_key(node), functions))
            continue;
        g_autofree char *message = describe_unrun(functions);
        g_autoptr(json_t) lines = record_missed_lines(functions->pdata[0]);
        Finding *finding = finding_add(findings, "test/uncovered", SEVERITY_LOW, "%s", message);
        finding_place(finding, g_tree_node_key(node), json_integer_value(json_array_get(lines, 0)));
        finding_identify(finding, STRINGS(finding->path));
        finding_set_cause(finding, STRINGS("not run"),
                          "files have changed logic that no test runs");
    }
}

/* One at a boundary comes last. NULL past the last. */
static const json_t *survivor_at(const json_t *function, size_t index)
{
    for (int is_subtle = false; is_subtle <= true; is_subtle++) {
        FOR_EACH_ITEM(mutant, json_object_get(function, "mutants")) {
            if (json_get_int(mutant, "state") == MUTANT_SURVIVED &&
                json_get_bool(mutant, "is_subtle") == is_subtle && index-- == 0)
                return mutant;
        }
    }
    return NULL;
}

/* A single survivor may well behave like the original, so it says little of an old function. */
static bool is_hollow(const json_t *function)
{
    /* Libraries call these in passing, in tests that are about something else. */
    if (regex_finds(REGEX("\\.(String|toString|__str__)$"), name_of(function)))
        return false;
    size_t survived = record_count(function, "mutants", MUTANT_SURVIVED);
    size_t reached = json_array_size(json_object_get(function, "mutants")) -
                     record_count(function, "mutants", MUTANT_UNREACHED);
    return (double)survived > HOLLOW_SHARE * (double)reached &&
           !json_get_bool(survivor_at(function, 0), "is_subtle") &&
           (survived > 1 || json_get_bool(function, "is_added"));
}

static void show_diff(Finding *finding, const json_t *mutant)
{
    text_set(&finding->excerpt, json_get_text(mutant, "diff"));
    finding->excerpt_is_diff = true;
}

static void report_hollow(const json_t *function, bool shows_diff, FindingList *findings)
{
    size_t survived = record_count(function, "mutants", MUTANT_SURVIVED);
    size_t killed = record_count(function, "mutants", MUTANT_KILLED);
    bool is_one_test =
        json_get_int(function, "tests") == 1 && !json_get_bool(function, "more_tests");
    Finding *finding = finding_add(
        findings, "test/hollow",
        json_get_int(function, "own_tests") > 0 ? SEVERITY_MEDIUM : SEVERITY_LOW,
        "%s %s `%s`, but %s %zu of %zu mutant%s of its changed lines",
        is_one_test ? json_get_text(function, "test") : "The tests", is_one_test ? "runs" : "run",
        name_of(function), is_one_test ? "still passes with" : "still pass with", survived,
        survived + killed, plural(survived + killed));
    finding_place(finding, path_of(function), json_get_int(survivor_at(function, 0), "line"));
    finding_identify(finding, STRINGS(path_of(function), name_of(function)));
    if (shows_diff)
        show_diff(finding, survivor_at(function, 0));
}

static void report_survivor(const json_t *function, const json_t *mutant, FindingList *findings)
{
    Finding *finding = finding_add(
        findings, "test/survivor", SEVERITY_LOW, "No %stest notices this mutant of `%s`",
        json_get_bool(function, "is_partial") ? "related " : "", name_of(function));
    finding_place(finding, path_of(function), json_get_int(mutant, "line"));
    show_diff(finding, mutant);
    finding_identify(finding, STRINGS(path_of(function), name_of(function), finding->excerpt));
}

void weak_spots_report(const json_t *record, FindingList *findings)
{
    report_unrun(record, findings);
    size_t shown = 0;
    FOR_EACH_ITEM(function, record) {
        if (is_hollow(function))
            report_hollow(function, shown++ < DIFFS_SHOWN, findings);
    }
    /* Each function's first comes before any function's second. */
    for (size_t turn = 0; turn < DIFFS_SHOWN; turn++) {
        FOR_EACH_ITEM(function, record) {
            const json_t *mutant = survivor_at(function, turn);
            if (mutant != NULL && (turn > 0 || !is_hollow(function)) && shown++ < DIFFS_SHOWN)
                report_survivor(function, mutant, findings);
        }
    }
}
