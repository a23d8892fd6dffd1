#include "stages/tests/run/suite.h"

#include "gate/base/regex.h"
#include "gate/git/commit.h"

/* More names than this would not fit on a command line. */
enum { NAMES_LIMIT = 200 };
enum { TITLE_LIMIT = 160 };

static void test_run_free(void *data)
{
    TestRun *run = data;
    json_decref(run->scenario.selection);
    g_clear_pointer(&run->command, command_result_free);
    g_clear_pointer(&run->results, test_results_free);
    g_clear_error(&run->error);
    g_free(run);
}

void suite_free(Suite *suite)
{
    g_clear_pointer(&suite->findings, g_ptr_array_unref);
    json_decref(suite->shard);
    json_decref(suite->focus);
    g_ptr_array_unref(suite->runs);
    g_tree_unref(suite->failures);
    g_tree_unref(suite->causes);
    g_tree_unref(suite->finding_counts);
    g_free(suite->proof);
    json_decref(suite->details);
    json_decref(suite->behavior);
    g_free(suite);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

void suite_start_stage(Suite *suite, StageId stage)
{
    suite->stage = stage;
    suite->focused = g_steal_pointer(&suite->head);
    /* What a few tests took says nothing of the whole suite. */
    if (suite->focused == NULL || !json_equal(suite->focused->scenario.selection, suite->shard))
        suite->proof_limit_ms = suite->base_limit_ms;
    suite->findings = finding_list_new();
    g_tree_remove_all(suite->finding_counts);
    json_object_clear(suite->details);
}

static bool mix_commit(Suite *suite, Side code, Side tests, const GPtrArray *overlay,
                       GError **error)
{
    if (overlay->len == 0 || !suite->plan->mixes)
        return true;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH(OverlayFile, entry, overlay) {
        if (entry->text != NULL &&
            !view_store(suite->run->view,
                        &(Blob){entry->file.path, entry->text, strlen(entry->text)},
                        &entry->file.id, error))
            return false;
        g_ptr_array_add(files, &entry->file);
    }
    return commit_with_files(suite->run->view, &suite->commits[code][code], files,
                             &suite->commits[code][tests], error);
}

/* The units that the change touches stay together, so that a moved test is seen to arrive. */
static bool is_touched(const Suite *suite, GTree *edited, const char *unit)
{
    g_autofree char *path = path_join(suite->plan->dir, unit);
    return string_map_has(edited, unit) || change_find_file(suite->run->change, path) != NULL ||
           json_object_get(suite->plan->to_head, unit) != NULL;
}

/* Units are dealt out in turn. The first shard also runs whatever gate does not know of. */
static Selection *choose_shard(const Suite *suite, size_t number)
{
    const SuitePlan *plan = suite->plan;
    unsigned index = suite->run->options.shard_index - 1;
    unsigned count = suite->run->options.shard_count;
    if (count <= 1)
        return selection_new_whole();
    bool excludes = plan->head->runner->excludes && plan->base->runner->excludes;
    /* To name each shard's files would drop any that gate did not take for a test. */
    bool drops_none = excludes || suite->settings.files != NULL;
    if (!drops_none || !plan->head->selectable || !plan->base->selectable || plan->units[0] == NULL)
        return number % count == index ? selection_new_whole() : selection_new_empty();

    g_autoptr(GTree) edited = string_map_new(NULL);
    FOR_EACH(const FocusChoice, choice, plan->focus) {
        if (choice->edited)
            string_map_put(edited, choice->unit, NULL);
    }
    bool takes_rest = index == 0 && excludes;
    Selection *shard = takes_rest ? selection_new_whole() : selection_new_empty();
    size_t turn = 0;
    FOR_EACH_STRING(unit, plan->units) {
        size_t owner = is_touched(suite, edited, unit) ? 0 : turn++ % count;
        if ((owner == index) != takes_rest)
            selection_add(shard, unit, NULL);
    }
    return shard;
}

Suite *suite_new(Run *run, const SuitePlan *plan, size_t number, GError **error)
{
    const TestSuite *given = list_at(run->policy->test, plan->index);
    g_autoptr(Suite) suite = g_new(Suite, 1);
    *suite = (Suite){
        .run = run,
        .plan = plan,
        .settings =
            given ? *given : test_suite_default(plan->run, plan->dir, &run->policy->sandbox),
        .focus = selection_new_empty(),
        .runs = g_ptr_array_new_with_free_func(test_run_free),
        .failures = string_map_new(NULL),
        .causes = string_map_new(NULL),
        .finding_counts = string_map_new(g_free),
        .details = json_object(),
    };
    /* A workspace's member has the settings of the whole, and its own command. */
    suite->settings.run = plan->run;
    ObjectId *tested = &suite->commits[SIDE_HEAD][SIDE_HEAD];
    if (!run_tested_commit(run, tested, error))
        return NULL;
    suite->commits[SIDE_BASE][SIDE_BASE] = *change_baseline(run->change, tested);
    if (!mix_commit(suite, SIDE_HEAD, SIDE_BASE, plan->old_tests, error) ||
        !mix_commit(suite, SIDE_BASE, SIDE_HEAD, plan->new_tests, error))
        return NULL;
    suite->shard = choose_shard(suite, number);
    FOR_EACH(const FocusChoice, choice, plan->focus) {
        if (selection_includes(suite->shard, choice->unit))
            selection_add(suite->focus, choice->unit, NULL);
    }
    return g_steal_pointer(&suite);
}

static bool can_select(const SuitePlan *plan, GTree *known, const TestCase *test)
{
    const Runner *runner = plan->head->runner;
    if (runner != plan->base->runner || test_case_is_command(test))
        return false;
    if (runner->runs_file == NULL)
        return *test->name != '\0';
    return plan->head->selectable && plan->base->selectable &&
           (runner->excludes || string_map_has(known, test->unit));
}

Selection *suite_narrow(const Suite *suite, const GPtrArray *tests, Selection *scope)
{
    g_autoptr(GTree) known = string_map_new(NULL);
    FOR_EACH_STRING(unit, suite->plan->units)
        string_map_put(known, unit, NULL);
    bool by_name = suite->plan->head->runner->selects_names && tests->len <= NAMES_LIMIT;
    g_autoptr(Selection) narrow = selection_new_empty();
    FOR_EACH(const TestCase, test, tests) {
        if (!can_select(suite->plan, known, test))
            return json_incref(scope);
        selection_add(narrow, test->unit, by_name ? test->name : NULL);
    }
    return g_steal_pointer(&narrow);
}

/* A program's name is all that shows which file it is built from: `parse` or `test_parse`, from
 * `parse_test.c`. */
static bool is_program_of_changed_file(const Suite *suite, const TestCase *test)
{
    const GRegex *affixes = REGEX("(?i)\\.\\w+$|tests?|[_.-]");
    g_autofree char *name = regex_remove(affixes, test->name);
    FOR_EACH(const OverlayFile, entry, suite->plan->new_tests) {
        g_autofree char *stem = regex_remove(affixes, path_name(entry->file.path));
        if (*name != '\0' && g_ascii_strcasecmp(name, stem) == 0)
            return true;
    }
    return false;
}

Selection *suite_narrow_to_touched(const Suite *suite, const TestRun *run, Selection *scope)
{
    g_autoptr(GPtrArray) touched = g_ptr_array_new();
    FOR_EACH(TestCase, test, run->results->cases) {
        if (suite->plan->head->runner->reports_programs ? is_program_of_changed_file(suite, test)
                                                        : suite_plan_touches(suite->plan, test))
            g_ptr_array_add(touched, test);
    }
    return touched->len > 0 ? suite_narrow(suite, touched, scope) : json_incref(scope);
}

char *test_title(const Suite *suite, const TestCase *test)
{
    g_autofree char *unit = path_join(suite->plan->dir, test->unit);
    /* The package at the top of a Go module has no folder to be named after. */
    bool has_unit = *test->unit != '\0' && !text_equal(unit, ".");
    const char *name = *test->name != '\0' ? test->name : has_unit ? unit : suite->plan->name;
    g_autofree char *clean = run_scrub(suite->run, name);
    g_autofree char *clipped = text_clip(g_strdelimit(clean, "`", '\''), TITLE_LIMIT);
    return g_strdup_printf("`%s`", clipped);
}
