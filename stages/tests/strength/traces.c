#include "stages/tests/strength/traces.h"

#include "gate/base/formats/json_loop.h"

/* The tests that may be behind some hits. */
typedef struct {
    GPtrArray *tests; /* TracedTest */
    bool is_vague;
} Caller;

struct Traces {
    const Suite *suite;
    GTree *tests;         /* by key_of */
    GPtrArray *callers;   /* Caller */
    GHashTable *by_probe; /* to a list of Caller */
    GHashTable *busy;     /* the TracedTest of all callers */
    GStringChunk *texts;
    bool has_failures;
};

static void caller_free(void *data)
{
    g_ptr_array_unref(((Caller *)data)->tests);
    g_free(data);
}

Traces *traces_new(const Suite *suite)
{
    Traces *traces = g_new(Traces, 1);
    *traces = (Traces){suite,
                       string_map_new(g_free),
                       g_ptr_array_new_with_free_func(caller_free),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                       g_hash_table_new(NULL, NULL),
                       g_string_chunk_new(4 * KIB)};
    return traces;
}

void traces_free(Traces *traces)
{
    g_tree_unref(traces->tests);
    g_ptr_array_unref(traces->callers);
    g_hash_table_unref(traces->by_probe);
    g_hash_table_unref(traces->busy);
    g_string_chunk_free(traces->texts);
    g_free(traces);
}

/* Runners join the parts of a name in one way for a report, and in another as it runs. */
static char *key_of(const Traces *traces, const char *unit, const char *name)
{
    GString *key = g_string_new(name);
    g_string_replace(key, " > ", " ", 0);
    if (traces->suite->plan->head->runner->module_file != NULL)
        g_string_truncate(key, strcspn(key->str, "/"));
    g_string_prepend(g_string_prepend(key, "::"), unit);
    return g_string_free(key, false);
}

TracedTest *traces_find(const Traces *traces, const TestCase *test)
{
    g_autofree char *key = key_of(traces, test->unit, test->name);
    return g_tree_lookup(traces->tests, key);
}

GHashTable *traces_outcomes(const Traces *traces, const TestResults *results)
{
    GHashTable *outcomes = g_hash_table_new(NULL, NULL);
    FOR_EACH(const TestCase, test, results->cases) {
        TracedTest *traced = test->outcome != OUTCOME_SKIPPED ? traces_find(traces, test) : NULL;
        bool passed = test->outcome == OUTCOME_PASSED;
        if (traced != NULL && (!passed || !g_hash_table_contains(outcomes, traced)))
            g_hash_table_insert(outcomes, traced, GINT_TO_POINTER(passed));
    }
    return outcomes;
}

static TracedTest *add_test(Traces *traces, const TestCase *test, const char *key)
{
    TracedTest *traced = g_tree_lookup(traces->tests, key);
    if (traced != NULL)
        return traced;
    traced = g_new0(TracedTest, 1);
    traced->test = (TestCase){g_string_chunk_insert(traces->texts, test->id),
                              g_string_chunk_insert(traces->texts, test->unit),
                              g_string_chunk_insert(traces->texts, test->name)};
    string_map_put(traces->tests, key, traced);
    return traced;
}

static void add_to_group(GTree *groups, const char *key, TracedTest *test)
{
    if (string_map_has(groups, key))
        g_ptr_array_add(g_tree_lookup(groups, key), test);
}

/* An empty list for each key that a caller has, with and without its name. */
static GTree *new_groups(const Traces *traces, const json_t *callers)
{
    GTree *groups = string_map_new((GDestroyNotify)g_ptr_array_unref);
    string_map_put(groups, "::", g_ptr_array_new());
    FOR_EACH_ITEM(caller, callers) {
        FOR_EACH_STRING(name, STRINGS("", json_get_text(caller, "name"))) {
            g_autofree char *key = key_of(traces, json_get_text(caller, "unit") ?: "", name);
            string_map_put(groups, key, g_ptr_array_new());
        }
    }
    return groups;
}

static void group_tests(Traces *traces, const TestResults *results, GTree *groups)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const TestCase, test, results->cases) {
        bool only_failed_to_load = *test->name == '\0' && test->outcome == OUTCOME_FAILED;
        if (test->outcome == OUTCOME_SKIPPED || only_failed_to_load)
            continue;
        g_autofree char *key = key_of(traces, test->unit, test->name);
        g_autofree char *by_name = key_of(traces, "", test->name);
        g_autofree char *by_unit = key_of(traces, test->unit, "");
        TracedTest *traced = add_test(traces, test, key);
        traced->is_flaky |= test->retried;
        if (!g_hash_table_add(seen, traced))
            continue;
        add_to_group(groups, "::", traced);
        if (*test->name != '\0')
            add_to_group(groups, by_name, traced);
        if (*test->unit != '\0')
            add_to_group(groups, by_unit, traced);
        if (*test->name != '\0' && *test->unit != '\0')
            add_to_group(groups, key, traced);
    }
}

/* NULL if it has no tests. */
static GPtrArray *find_group(GTree *groups, const char *key)
{
    GPtrArray *tests = g_tree_lookup(groups, key);
    return list_length(tests) > 0 ? tests : NULL;
}

static Caller *identify(const Traces *traces, GTree *groups, const json_t *json)
{
    const char *unit = json_get_text(json, "unit") ?: "";
    const char *name = json_get_text(json, "name") ?: "";
    g_autofree char *key = key_of(traces, unit, name);
    g_autofree char *by_unit = key_of(traces, unit, "");
    GPtrArray *exact = *name != '\0' ? find_group(groups, key) : NULL;
    GPtrArray *tests = exact ?: find_group(groups, by_unit) ?: g_tree_lookup(groups, "::");
    return g_memdup2(&(Caller){g_ptr_array_ref(tests), exact == NULL}, sizeof(Caller));
}

static void add_caller(Traces *traces, Caller *caller, const json_t *probes)
{
    g_ptr_array_add(traces->callers, caller);
    FOR_EACH(TracedTest, test, caller->tests) {
        if (g_hash_table_add(traces->busy, test))
            test->is_touched = suite_plan_touches(traces->suite->plan, &test->test);
    }
    FOR_EACH_ITEM(number, probes) {
        void *probe = GINT_TO_POINTER((int)json_integer_value(number));
        if (!g_hash_table_contains(traces->by_probe, probe))
            g_hash_table_insert(traces->by_probe, probe, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(traces->by_probe, probe), caller);
    }
}

static void note_outcome(void *data, void *passed, G_GNUC_UNUSED void *unused)
{
    TracedTest *test = data;
    *(passed ? &test->has_passed : &test->has_failed) = true;
    test->is_flaky |= test->has_passed && test->has_failed;
}

void traces_add(Traces *traces, const ProbedRun *run)
{
    const json_t *callers = json_object_get(run->facts, "callers");
    g_autoptr(GTree) groups = new_groups(traces, callers);
    group_tests(traces, run->results, groups);
    g_autoptr(GHashTable) outcomes = traces_outcomes(traces, run->results);
    g_hash_table_foreach(outcomes, note_outcome, NULL);
    traces->has_failures |= run->results->counts[OUTCOME_FAILED] > 0;
    FOR_EACH_ITEM(json, callers)
        add_caller(traces, identify(traces, groups, json), json_object_get(json, "probes"));
}

bool traces_are_green(const Traces *traces)
{
    return !traces->has_failures;
}

static const GPtrArray *callers_of(const Traces *traces, int probe)
{
    return g_hash_table_lookup(traces->by_probe, GINT_TO_POINTER(probe));
}

bool traces_have(const Traces *traces, int probe)
{
    return callers_of(traces, probe) != NULL;
}

bool traces_are_vague(const Traces *traces, int probe)
{
    FOR_EACH(const Caller, caller, callers_of(traces, probe)) {
        if (caller->is_vague)
            return true;
    }
    return false;
}

GPtrArray *traces_tests(const Traces *traces, int probe, bool with_vague)
{
    GPtrArray *tests = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int is_vague = false; is_vague <= with_vague; is_vague++) {
        FOR_EACH(const Caller, caller, callers_of(traces, probe)) {
            if (caller->is_vague != is_vague || !g_hash_table_add(seen, caller->tests))
                continue;
            FOR_EACH(TracedTest, test, caller->tests) {
                if (g_hash_table_add(seen, test))
                    g_ptr_array_add(tests, test);
            }
        }
    }
    return tests;
}

bool traces_show_idle(const Traces *traces, const TracedTest *test)
{
    return !g_hash_table_contains(traces->busy, test);
}
