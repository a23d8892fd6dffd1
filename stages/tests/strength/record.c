#include "stages/tests/strength/record.h"

#include "gate/base/formats/json_loop.h"

enum { NAME_LIMIT = 160, DIFF_LIMIT = 1000 };

static void put_clean_text(const Suite *suite, json_t *object, const char *key, const char *text,
                           size_t limit)
{
    g_autofree char *clean = run_scrub(suite->run, text);
    g_autofree char *clipped = clean != NULL ? text_clip(clean, limit) : NULL;
    json_put_text(object, key, clipped);
}

static json_t *add_site(json_t *function, const char *key, const Site *site, int state)
{
    json_t *entry = json_pack("{si si}", "line", site->line, "state", state);
    json_array_append_new(json_object_get(function, key), entry);
    return entry;
}

static void record_tests(const Measurement *measurement, const ChangedFunction *function,
                         json_t *entry)
{
    g_autoptr(GPtrArray) tests = traces_tests(measurement->traces, function->entry, false);
    const TracedTest *best = list_at(tests, 0);
    size_t own = 0;
    FOR_EACH(const TracedTest, test, tests) {
        if (test->is_touched && own++ == 0)
            best = test;
    }
    g_autofree char *title = best != NULL ? test_title(measurement->suite, &best->test) : NULL;
    json_put_int(entry, "tests", tests->len);
    json_put_int(entry, "own_tests", (json_int_t)own);
    json_put_bool(entry, "more_tests",
                  !measurement->is_whole || traces_are_vague(measurement->traces, function->entry));
    json_put_bool(entry, "is_partial", !measurement->is_whole);
    json_put_text(entry, "test", title);
}

static void record_probes(const Measurement *measurement, const ChangedFunction *function,
                          json_t *entry)
{
    record_tests(measurement, function, entry);
    FOR_EACH(const Site, line, function->lines)
        add_site(entry, "lines", line,
                 traces_have(measurement->traces, line->probe) ? LINE_RAN : LINE_MISSED);
    FOR_EACH(const Site, site, function->mutants) {
        MutantState state = mutation_state(measurement->mutation, site);
        json_t *mutant = add_site(entry, "mutants", site, state);
        json_put_bool(mutant, "is_subtle", site->is_subtle);
        if (state == MUTANT_SURVIVED)
            put_clean_text(measurement->suite, mutant, "diff",
                           mutation_diff(measurement->mutation, site), DIFF_LIMIT);
    }
}

static bool coverage_file_lists(const Suite *suite, const char *key, const char *path, int line)
{
    FOR_EACH_ITEM(number, json_object_get(json_object_get(suite->details, key), path)) {
        if (json_integer_value(number) == line)
            return true;
    }
    return false;
}

static void record_without_probes(const Suite *suite, const ChangedFunction *function,
                                  json_t *entry)
{
    json_put_bool(entry, "more_tests", true);
    FOR_EACH(const Site, site, function->lines)
        add_site(entry, "lines", site,
                 coverage_file_lists(suite, "covered", function->path, site->line) ? LINE_RAN
                 : coverage_file_lists(suite, "uncovered", function->path, site->line)
                     ? LINE_MISSED
                     : LINE_UNKNOWN);
    FOR_EACH(const Site, site, function->mutants)
        add_site(entry, "mutants", site, MUTANT_UNDECIDED);
}

static void doubt_function(json_t *function, const char *reason)
{
    if (json_get_text(function, "reason") == NULL)
        json_put_text(function, "reason", reason);
    json_put_bool(function, "more_tests", true);
    FOR_EACH_ITEM(line, json_object_get(function, "lines"))
        json_put_int(line, "state", MAX(json_get_int(line, "state"), LINE_UNKNOWN));
    FOR_EACH_ITEM(mutant, json_object_get(function, "mutants")) {
        if (json_get_int(mutant, "state") == MUTANT_SURVIVED)
            json_put_int(mutant, "state", MUTANT_UNDECIDED);
    }
}

void record_doubt(json_t *functions, const char *reason)
{
    FOR_EACH_ITEM(function, functions)
        doubt_function(function, reason);
}

static json_t *new_entry(const Suite *suite, const ChangedFunction *function)
{
    json_t *entry = json_pack("{s[] s[] si sb sb}", "lines", "mutants", "line", function->line,
                              "is_added", function->is_added, "is_in_coverage_file",
                              json_object_get(suite->details, "uncovered") != NULL);
    json_put_text(entry, "path", function->path);
    g_autofree char *name = g_strdelimit(g_strdup(function->name), "`", '\'');
    put_clean_text(suite, entry, "name", name, NAME_LIMIT);
    return entry;
}

json_t *record_measurement(const Measurement *measurement)
{
    const Suite *suite = measurement->suite;
    json_t *functions = json_array();
    if (measurement->logic == NULL) {
        json_array_append_new(
            functions, new_entry(suite, &(ChangedFunction){suite->plan->name, suite->plan->dir}));
        record_doubt(functions, measurement->doubt);
        return functions;
    }
    FOR_EACH(const ChangedFunction, function, measurement->logic->functions) {
        json_t *entry = new_entry(suite, function);
        json_array_append_new(functions, entry);
        const char *obstacle = measurement_obstacle(measurement, function);
        json_put_text(entry, "reason", obstacle);
        if (obstacle != NULL)
            record_without_probes(suite, function, entry);
        else
            record_probes(measurement, function, entry);
        if (obstacle == NULL && measurement->doubt != NULL)
            doubt_function(entry, measurement->doubt);
    }
    return functions;
}

static void join_sites(json_t *whole, const json_t *part, const char *key)
{
    json_t *sites = json_object_get(whole, key);
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *other = json_array_get(json_object_get(part, key), i);
        if (json_get_int(other, "state") > json_get_int(json_array_get(sites, i), "state"))
            json_array_set_new(sites, i, json_deep_copy(other));
    }
}

static void join_function(json_t *whole, const json_t *part)
{
    if (json_get_text(whole, "test") == NULL ||
        (json_get_int(whole, "own_tests") == 0 && json_get_int(part, "own_tests") > 0))
        json_put_text(whole, "test", json_get_text(part, "test"));
    if (json_get_text(whole, "reason") == NULL)
        json_put_text(whole, "reason", json_get_text(part, "reason"));
    FOR_EACH_STRING(count, STRINGS("tests", "own_tests"))
        json_put_int(whole, count, (guint64)json_get_int(whole, count) + json_get_int(part, count));
    FOR_EACH_STRING(flag, STRINGS("more_tests", "is_partial", "is_in_coverage_file"))
        json_put_bool(whole, flag, json_get_bool(whole, flag) || json_get_bool(part, flag));
    join_sites(whole, part, "lines");
    join_sites(whole, part, "mutants");
}

static char *identify(const json_t *function)
{
    return g_strdup_printf("%s:%lld:%s", json_get_text(function, "path"),
                           json_get_int(function, "line"), json_get_text(function, "name"));
}

void record_join(json_t *whole, const json_t *part)
{
    g_autoptr(GTree) known = string_map_new(NULL);
    FOR_EACH_ITEM(function, whole) {
        g_autofree char *id = identify(function);
        string_map_put(known, id, function);
    }
    FOR_EACH_ITEM(function, part) {
        g_autofree char *id = identify(function);
        if (string_map_has(known, id))
            join_function(g_tree_lookup(known, id), function);
        else
            json_array_append_new(whole, json_deep_copy(function));
    }
}

size_t record_count(const json_t *function, const char *key, int state)
{
    size_t count = 0;
    FOR_EACH_ITEM(site, json_object_get(function, key))
        count += json_get_int(site, "state") == state;
    return count;
}

static int compare_numbers(const void *left, const void *right)
{
    return THREE_WAY(GPOINTER_TO_INT(left), GPOINTER_TO_INT(right));
}

json_t *record_missed_lines(const json_t *function)
{
    return record_missed_among(json_object_get(function, "lines"));
}

json_t *record_missed_among(const json_t *sites)
{
    g_autoptr(GTree) missed = g_tree_new(compare_numbers);
    FOR_EACH_ITEM(site, sites) {
        if (json_get_int(site, "state") == LINE_MISSED)
            g_tree_insert(missed, GINT_TO_POINTER(json_get_int(site, "line")), NULL);
    }
    json_t *lines = json_array();
    FOR_EACH_NODE(node, missed)
        json_array_append_new(lines, json_integer(GPOINTER_TO_INT(g_tree_node_key(node))));
    return lines;
}
