/* `test/not-run`: a test that the change adds, and that no suite runs. */
#include "checks/project/path_kind.h"
#include "checks/tests/edits/declarations.h"
#include "stages/tests/analyses/analysis.h"

enum { FINDINGS_LIMIT = 50 };

/* What the suites did with a test, from the least to the most. */
typedef enum {
    FATE_FOREIGN,   /* none of them is for its file */
    FATE_SET_ASIDE, /* nor do the older tests beside it run */
    FATE_UNCOLLECTED,
    FATE_SKIPPED,
    FATE_UNKNOWN,
    FATE_RAN,
} Fate;

/* A suite's results by unit, written from the top. */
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
    *index = (Index){suite, list_map_new()};
    const GPtrArray *all = suite->head != NULL ? suite->head->results->cases : NULL;
    FOR_EACH(TestCase, test, all) {
        g_autofree char *unit = path_join(suite->plan->dir, test->unit);
        list_map_add(index->cases, unit, test);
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
        if (fate == FATE_UNCOLLECTED && *test->unit != '\0' &&
            (declared->name_may_vary || plan->head->runner->has_display_names) &&
            suite_plan_find(plan, plan->present, test) == NULL)
            fate = test->outcome == OUTCOME_SKIPPED ? fate : FATE_UNKNOWN;
    }
    return fate;
}

static Fate fate_in_file(const Index *index, const DeclaredTest *declared)
{
    const SuitePlan *plan = index->suite->plan;
    Fate fate = FATE_FOREIGN;
    FOR_EACH_NODE(node, index->cases) {
        if (suite_plan_may_declare(plan, g_tree_node_key(node), declared->path))
            fate = MAX(fate, fate_among(plan, g_tree_node_value(node), declared));
    }
    return fate;
}

static bool runs_any_in_folder(const Index *index, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    FOR_EACH_NODE(node, index->cases) {
        g_autofree char *parent = g_path_get_dirname(g_tree_node_key(node));
        if (text_equal(parent, folder) || text_equal(g_tree_node_key(node), folder))
            return true;
    }
    return false;
}

/* Whether there are older tests in its file, or else in its folder, and none of them runs. */
static bool is_set_aside(const Index *index, const DeclaredTest *declared)
{
    const SuitePlan *plan = index->suite->plan;
    bool has_older = false;
    FOR_EACH(const DeclaredTest, other, plan->present) {
        if (other->touched || !text_equal(other->path, declared->path))
            continue;
        if (fate_in_file(index, other) == FATE_RAN)
            return false;
        has_older = true;
    }
    return has_older || (json_get_bool(plan->test_files, declared->path) &&
                         !runs_any_in_folder(index, declared->path));
}

static Fate fate_in(const Index *index, const DeclaredTest *declared)
{
    const Suite *suite = index->suite;
    const Runner *runner = suite->plan->head->runner;
    if (json_object_get(suite->plan->test_files, declared->path) == NULL)
        return FATE_FOREIGN;
    if (suite->head == NULL || !test_run_is_complete(suite->head) || suite->is_broken ||
        !runner_names_tests(runner))
        return FATE_UNKNOWN;
    Fate fate = fate_in_file(index, declared);
    /* A report in a common format may call its tests and their files anything. */
    if (fate <= FATE_UNCOLLECTED && runner->words == NULL)
        return FATE_UNKNOWN;
    /* A file that the runner does not load may hold tests for others to inherit. */
    if (fate == FATE_FOREIGN && !path_holds_tests(declared->path) &&
        fate_among(suite->plan, suite->head->results->cases, declared) == FATE_RAN)
        return FATE_RAN;
    if (fate >= FATE_UNKNOWN)
        return fate;
    return is_set_aside(index, declared) ? FATE_SET_ASIDE : MAX(fate, FATE_UNCOLLECTED);
}

static void report(const DeclaredTest *declared, Fate fate, StageResult *result)
{
    const char *what = fate == FATE_SKIPPED     ? "is skipped or expected to fail"
                       : fate == FATE_SET_ASIDE ? "does not run, nor do the older tests beside it"
                                                : "the runner does not collect it";
    Finding *finding = finding_add(result->findings, "test/not-run",
                                   fate == FATE_SET_ASIDE ? SEVERITY_LOW : SEVERITY_MEDIUM,
                                   "`%s` is new, and %s", declared->name, what);
    finding_place(finding, declared->path, declared->line);
    text_setf(&finding->test, "%s::%s", declared->path, declared->name);
    finding_identify(finding, STRINGS(finding->test));
    finding_set_cause(finding, STRINGS(declared->path, what),
                      fate == FATE_SKIPPED ? "new tests are skipped or expected to fail"
                                           : "new tests do not run");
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
        bool is_full = counts[FATE_UNCOLLECTED] + counts[FATE_SKIPPED] >= FINDINGS_LIMIT;
        Fate fate = declared->is_new && !is_full ? FATE_FOREIGN : FATE_RAN;
        FOR_EACH(const Index, index, indexes) {
            /* The files that the change touches are all in the first shard. */
            bool is_elsewhere =
                first->run->options.shard_index > 1 && !selection_is_whole(index->suite->shard);
            if (fate < FATE_UNKNOWN)
                fate = MAX(fate, is_elsewhere ? FATE_UNKNOWN : fate_in(index, declared));
        }
        /* What checks nothing and is not collected is likelier a helper than a test. */
        Fate least = declared->checks_nothing ? FATE_SKIPPED : FATE_SET_ASIDE;
        if (fate >= least && fate < FATE_UNKNOWN && counts[fate]++ < FINDINGS_LIMIT)
            report(declared, fate, result);
    }
}

const Analysis analysis_not_run = {.conclude = conclude};
