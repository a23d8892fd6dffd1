/* `test/not-run`: a test that the change adds, and that no suite runs. */
#include "checks/tests/edits/declarations.h"
#include "stages/tests/analyses/analysis.h"

enum { FINDINGS_LIMIT = 50 };

/* What the suites did with a test, from the least to the most. */
typedef enum {
    FATE_FOREIGN,  /* none of them is for its file */
    FATE_SET_ASIDE, /* nor were the older tests beside it collected */
    FATE_UNCOLLECTED,
    FATE_SKIPPED,
    FATE_UNKNOWN,
    FATE_RAN,
} Fate;

/* A suite's results by unit. */
typedef struct {
    const Suite *suite;
    GTree *cases; /* to a GPtrArray of TestCase */
} Index;

static void index_free(void *data)
{
    g_tree_unref(((Index *)data)->cases);
    g_free(data);
}

static Index *index_new(const Suite *suite)
{
    Index *index = g_new(Index, 1);
    *index = (Index){suite, string_map_new((GDestroyNotify)g_ptr_array_unref)};
    const GPtrArray *all = suite->head != NULL ? suite->head->results->cases : NULL;
    FOR_EACH(TestCase, test, all) {
        GPtrArray *cases = g_tree_lookup(index->cases, test->unit);
        if (cases == NULL)
            string_map_put(index->cases, test->unit, cases = g_ptr_array_new());
        g_ptr_array_add(cases, test);
    }
    return index;
}

static Fate fate_among(const SuitePlan *plan, const GPtrArray *cases, const DeclaredTest *declared)
{
    Fate fate = FATE_UNCOLLECTED;
    FOR_EACH(const TestCase, test, cases) {
        if (*test->name == '\0' || declaration_is_named(declared->name, test->name))
            fate = MAX(fate, test->outcome == OUTCOME_SKIPPED ? FATE_SKIPPED : FATE_RAN);
    }
    /* A case that no text declares may be this test under a name that was made for it. */
    FOR_EACH(const TestCase, test, cases) {
        if (fate == FATE_UNCOLLECTED && *test->unit != '\0' && declared->name_may_vary &&
            suite_plan_find(plan, plan->present, test) == NULL)
            fate = test->outcome == OUTCOME_SKIPPED ? fate : FATE_UNKNOWN;
    }
    return fate;
}

/* Whether the suite leaves out the whole of a folder that already had tests. */
static bool is_set_aside(const Index *index, const DeclaredTest *declared)
{
    g_autofree char *folder = g_path_get_dirname(declared->path);
    FOR_EACH_NODE(node, index->cases) {
        g_autofree char *path = path_join(index->suite->plan->dir, g_tree_node_key(node));
        g_autofree char *parent = g_path_get_dirname(path);
        if (text_equal(parent, folder) && declared->older != OLDER_IN_FILE)
            return false;
    }
    return declared->older != OLDER_NOWHERE;
}

static Fate fate_in(const Index *index, const DeclaredTest *declared)
{
    const Suite *suite = index->suite;
    if (!suite_plan_covers(suite->plan, declared->path))
        return FATE_FOREIGN;
    const Runner *runner = suite->plan->head->runner;
    if (suite->head == NULL || !test_run_is_complete(suite->head) || suite->is_broken ||
        runner->read == NULL || runner->reports_programs)
        return FATE_UNKNOWN;
    Fate fate = FATE_FOREIGN;
    FOR_EACH_NODE(node, index->cases) {
        if (suite_plan_may_declare(suite->plan, g_tree_node_key(node), declared->path))
            fate = MAX(fate, fate_among(suite->plan, g_tree_node_value(node), declared));
    }
    /* A report that names no files may call its tests anything. */
    if (fate <= FATE_UNCOLLECTED && runner->words == NULL && string_map_has(index->cases, ""))
        return FATE_UNKNOWN;
    if (fate == FATE_FOREIGN)
        return is_set_aside(index, declared) ? FATE_SET_ASIDE : FATE_UNCOLLECTED;
    return fate;
}

static void report(const DeclaredTest *declared, Fate fate, StageResult *result)
{
    const char *what = fate == FATE_SKIPPED ? "is skipped or expected to fail"
                       : fate == FATE_SET_ASIDE
                           ? "does not run, nor do the older tests beside it"
                           : "the runner does not collect it";
    Finding *finding = finding_add(result->findings, "test/not-run",
                                   fate == FATE_SET_ASIDE ? SEVERITY_LOW : SEVERITY_MEDIUM,
                                   "`%s` is new, and %s", declared->name, what);
    finding_place(finding, declared->path, declared->line);
    text_setf(&finding->test, "%s::%s", declared->path, declared->name);
    finding_identify(finding, STRINGS(finding->test));
}

static void conclude(const GPtrArray *suites, StageResult *result)
{
    const Suite *first = list_at(suites, 0);
    if (first == NULL || result->id != STAGE_BROAD)
        return;
    g_autoptr(GPtrArray) indexes = g_ptr_array_new_with_free_func(index_free);
    FOR_EACH(const Suite, suite, suites)
        g_ptr_array_add(indexes, index_new(suite));
    size_t counts[FATE_RAN] = {0};
    FOR_EACH(const DeclaredTest, declared, first->plan->present) {
        Fate fate = declared->is_new ? FATE_FOREIGN : FATE_RAN;
        FOR_EACH(const Index, index, indexes) {
            /* The files that the change touches are all in the first shard. */
            bool is_elsewhere = first->run->options.shard_index > 1 &&
                                !selection_is_whole(index->suite->shard);
            if (fate < FATE_UNKNOWN)
                fate = MAX(fate, is_elsewhere ? FATE_UNKNOWN : fate_in(index, declared));
        }
        if (fate > FATE_FOREIGN && fate < FATE_UNKNOWN && counts[fate]++ < FINDINGS_LIMIT)
            report(declared, fate, result);
    }
}

const Analysis analysis_not_run = {.conclude = conclude};
