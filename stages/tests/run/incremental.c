#include "stages/tests/run/incremental.h"

#include "gate/base/regex.h"
#include "stages/exec/setup.h"
#include "stages/exec/snapshot.h"
#include "stages/exec/trees.h"
#include "stages/tests/run/execute.h"

/* What the policy keeps is a build already, and only the observer sees the tests start. */
static const Products *products_of(const Suite *suite)
{
    const SandboxSettings *sandbox = &suite->settings.sandbox;
    const Runner *runner = suite->plan->head->runner;
    return sandbox->observe && sandbox->keep == NULL && runner == suite->plan->base->runner
               ? runner->products
               : NULL;
}

bool incremental_applies(const Suite *suite)
{
    return products_of(suite) != NULL;
}

bool incremental_wants_snapshot(const Suite *suite, const Scenario *scenario)
{
    bool has_later_run = !json_equal(scenario->selection, suite->shard) || suite_is_probed(suite) ||
                         (suite->plan->source_changed && suite_tests_changed(suite));
    return products_of(suite) != NULL && suite->built == NULL && has_later_run &&
           scenario_is_on(scenario, SIDE_HEAD) && scenario->attempt == 0;
}

static bool is_followed(const Suite *suite, const char *path)
{
    return pattern_finds(products_of(suite)->follows, path) ||
           strings_contain((Strings)suite->plan->inert_edits, path);
}

/* The head's files that `commit` has otherwise or not at all. NULL if times cannot show a build
 * tool the difference: a file that the head lacks may hide another of its name, and a link has the
 * time of its target. */
static GPtrArray *list_differences(const Suite *suite, const ObjectId *commit, bool *lacks_files)
{
    const Checkout *head = trees_of_side(suite->run, SIDE_HEAD, NULL);
    const Checkout *other = head != NULL ? trees_over(suite->run, head, commit, NULL) : NULL;
    if (other == NULL || g_tree_nnodes(other->files) > g_tree_nnodes(head->files))
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH(const char, path, other != head ? other->written : NULL) {
        const CheckoutFile *file = g_tree_lookup(other->files, path);
        if (!string_map_has(head->files, path) || file->mode == FILE_LINK)
            return NULL;
    }
    const Products *products = products_of(suite);
    FOR_EACH_NODE(node, head->files) {
        const CheckoutFile *file = g_tree_node_value(node);
        if (checkout_files_equal(g_tree_lookup(other->files, file->path), file))
            continue;
        if (products->follows_inert != NULL && pattern_finds(products->follows_inert, file->path) &&
            !is_followed(suite, file->path))
            return NULL;
        g_ptr_array_add(paths, file->path);
    }
    *lacks_files = g_tree_nnodes(other->files) < g_tree_nnodes(head->files);
    return g_steal_pointer(&paths);
}

static bool may_follow(const Suite *suite, const ObjectId *commit)
{
    bool lacks_files = false;
    g_autoptr(GPtrArray) differences =
        object_id_is_set(commit) ? list_differences(suite, commit, &lacks_files) : NULL;
    return differences != NULL;
}

bool incremental_may_serve(const Suite *suite, const Scenario *scenario)
{
    if (products_of(suite) == NULL || scenario->attempt > 0 || scenario_is_on(scenario, SIDE_BASE))
        return false;
    if (scenario_is_on(scenario, SIDE_HEAD))
        return true;
    /* The proof counts only beside the old tests. */
    return suite->stage == STAGE_BROAD && suite->plan->source_changed &&
           may_follow(suite, &suite->commits[SIDE_HEAD][SIDE_BASE]) &&
           (scenario->code == SIDE_HEAD || may_follow(suite, &scenario->commit));
}

/* False if the build has read one whose edits its tool does not follow, or may have. */
static bool find_first_read(EarlierBuild *build, const Suite *suite, const Snapshot *snapshot)
{
    build->first_read_ns = G_MAXINT64;
    FOR_EACH(const char, path, build->differences) {
        const gint64 *opened_ns = g_tree_lookup(snapshot->opened, path);
        if (opened_ns == NULL || (*opened_ns < G_MAXINT64 && !is_followed(suite, path)))
            return false;
        build->first_read_ns = MIN(build->first_read_ns, *opened_ns);
    }
    return true;
}

GTree *incremental_start(const Suite *suite, const ObjectId *commit, Side side)
{
    if (suite->built == NULL)
        return NULL;
    const Products *products = products_of(suite);
    const Snapshot *snapshot = suite->built->command->snapshot;
    EarlierBuild build = {suite->plan->head, snapshot->files};
    SetupLayers setup;
    g_autoptr(GPtrArray) differences = list_differences(suite, commit, &build.lacks_files);
    build.differences = differences;
    if (differences == NULL || !find_first_read(&build, suite, snapshot) ||
        !setup_layers_for(suite->run, side, &setup, NULL) || setup.tree != snapshot->tree)
        return NULL;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    products->choose(&build, kept);
    return kept->len > 0 ? snapshot_start(suite->run, snapshot, kept, commit) : NULL;
}

static const TestRun *find_whole(const Suite *suite, Side tests)
{
    const TestRun *run =
        suite_find_run(suite, suite_scenario(suite, SIDE_HEAD, tests, suite->shard));
    return run != NULL && run->results != NULL ? run : NULL;
}

static bool only_repeats_head(const Suite *suite, const TestRun *old)
{
    const TestRun *head = find_whole(suite, SIDE_HEAD);
    if (head == NULL || !test_run_is_complete(old) || old->results->suspect)
        return false;
    FOR_EACH(const TestCase, test, old->results->cases) {
        if (!test_case_is(test_results_find(head->results, test->id), test->outcome) ||
            (test->outcome == OUTCOME_FAILED && *test->name == '\0'))
            return false;
    }
    return true;
}

/* The old tests are the control: they show that this build fails no test by itself. */
static bool proves_fix(const Suite *suite, const TestRun *proof)
{
    const TestRun *head = find_whole(suite, SIDE_HEAD);
    const TestRun *old = find_whole(suite, SIDE_BASE);
    if (old == NULL || old->shortcut != SHORTCUT_INCREMENTAL || !only_repeats_head(suite, old) ||
        !test_run_is_complete(proof))
        return false;
    bool proves = false;
    FOR_EACH(const TestCase, test, proof->results->cases) {
        if (test->outcome == OUTCOME_FAILED && *test->name == '\0')
            return false;
        proves |= test->outcome == OUTCOME_FAILED &&
                  test_case_is(test_results_find(head->results, test->id), OUTCOME_PASSED);
    }
    return proves;
}

bool incremental_is_as_expected(const Suite *suite, const TestRun *run)
{
    if (run->scenario.code == SIDE_BASE)
        return proves_fix(suite, run);
    if (run->scenario.tests == SIDE_BASE)
        return only_repeats_head(suite, run);
    return test_run_is_complete(run) && run->results->counts[OUTCOME_FAILED] == 0;
}
