#include "stages/tests/suite.h"

#include "checks/tests/edits/declarations.h"
#include "gate/base/json_loop.h"
#include "gate/git/commit.h"
#include "stages/tests/scenario.h"

/* More names than this would not fit on a command line. */
enum { NAMES_LIMIT = 200 };

void suite_free(Suite *suite)
{
    g_clear_pointer(&suite->head, invocation_free);
    g_clear_pointer(&suite->base, invocation_free);
    json_decref(suite->share);
    json_decref(suite->focus);
    json_decref(suite->edited);
    g_ptr_array_unref(suite->trials);
    g_tree_unref(suite->reported);
    g_free(suite->proof);
    json_decref(suite->uncovered);
    g_free(suite);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

static bool add_overlay_file(View *view, const json_t *entry, GPtrArray *files, GError **error)
{
    const char *path = json_get_text(entry, "path");
    const char *text = json_get_text(entry, "text");
    if (path == NULL)
        return fail(error, GATE_ERROR_INPUT, "the plan of the tests names a file without a path");
    TreeFile *file = g_new0(TreeFile, 1);
    g_ptr_array_add(files, file);
    file->path = g_strcompress(path);
    file->mode = json_get_int(entry, "mode");
    object_id_parse(&file->id, json_get_text(entry, "id"));
    return text == NULL ||
           view_store(view, &(Blob){file->path, text, strlen(text)}, &file->id, error);
}

static bool mix_tree(Suite *suite, TreeKind code, const char *overlay, TreeKind mixed,
                     GError **error)
{
    const json_t *entries = json_object_get(suite->plan, overlay);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    FOR_EACH_ITEM(entry, entries) {
        if (!add_overlay_file(suite->run->view, entry, files, error))
            return false;
    }
    return files->len == 0 || !json_get_bool(suite->plan, "mixes") ||
           commit_with_files(suite->run->view, &suite->commits[code], files, &suite->commits[mixed],
                             error);
}

/* The units that the change touches stay together, so that a moved test is seen to arrive. */
static bool is_touched(const Suite *suite, GTree *edited, const char *unit)
{
    g_autofree char *path = path_join(suite->dir, unit);
    return string_map_has(edited, unit) || change_find_file(suite->run->change, path) != NULL ||
           json_object_get(json_object_get(suite->plan, "to_head"), unit) != NULL;
}

static GTree *edited_units(const Suite *suite)
{
    GTree *edited = string_map_new(NULL);
    FOR_EACH_ITEM(choice, json_object_get(suite->plan, "focus")) {
        if (json_get_bool(choice, "edited") && json_get_text(choice, "unit") != NULL)
            string_map_put(edited, json_get_text(choice, "unit"), NULL);
    }
    return edited;
}

/* Units are dealt out in turn. The first shard also runs whatever gate does not know of. */
static Selection *choose_share(const Suite *suite, size_t number)
{
    unsigned shard = suite->run->options.shard_index - 1;
    unsigned count = suite->run->options.shard_count;
    g_auto(GStrv) units = json_dup_strings(suite->plan, "units");
    if (count <= 1)
        return selection_new_whole();
    bool excludes = suite->head->runner->excludes && suite->base->runner->excludes;
    /* To name each shard's files would drop any that gate did not take for a test. */
    bool drops_none = excludes || suite->settings.files != NULL;
    if (!drops_none || !suite->head->selectable || !suite->base->selectable ||
        strings_empty((Strings)units))
        return number % count == shard ? selection_new_whole() : selection_new_empty();

    bool takes_rest = shard == 0 && excludes;
    Selection *share = takes_rest ? selection_new_whole() : selection_new_empty();
    g_autoptr(GTree) edited = edited_units(suite);
    size_t turn = 0;
    FOR_EACH_STRING(unit, units) {
        size_t owner = is_touched(suite, edited, unit) ? 0 : turn++ % count;
        if ((owner == shard) != takes_rest)
            selection_add(share, unit, NULL);
    }
    return share;
}

static void choose_focus(Suite *suite)
{
    suite->focus = selection_new_empty();
    suite->edited = selection_new_empty();
    const json_t *focus = json_object_get(suite->plan, "focus");
    FOR_EACH_ITEM(choice, focus) {
        const char *unit = json_get_text(choice, "unit");
        suite->edits_units |= json_get_bool(choice, "edited");
        if (unit == NULL || !selection_includes(suite->share, unit))
            continue;
        selection_add(suite->focus, unit, NULL);
        if (json_get_bool(choice, "edited"))
            selection_add(suite->edited, unit, NULL);
    }
}

static bool read_plan(Suite *suite, GError **error)
{
    const Policy *policy = suite->run->policy;
    const TestSuite *given = list_at(policy->test, json_get_int(suite->plan, "index"));
    suite->name = json_get_text(suite->plan, "name");
    suite->dir = json_get_text(suite->plan, "dir");
    suite->settings = given != NULL ? *given
                                    : test_suite_default(json_get_text(suite->plan, "run"),
                                                         suite->dir, &policy->sandbox);
    suite->head = invocation_from_json(json_object_get(suite->plan, "head"));
    suite->base = invocation_from_json(json_object_get(suite->plan, "base"));
    return (suite->name != NULL && suite->dir != NULL && suite->head && suite->base) ||
           fail(error, GATE_ERROR_INPUT, "the plan of the tests is damaged");
}

Suite *suite_new(Run *run, const json_t *plan, const json_t *edits, size_t number, GError **error)
{
    g_autoptr(Suite) suite = g_new(Suite, 1);
    *suite = (Suite){run, plan, edits,
                     .trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free),
                     .reported = string_map_new(NULL)};
    if (!read_plan(suite, error) || !run_tested_commit(run, &suite->commits[TREE_HEAD], error))
        return NULL;
    suite->commits[TREE_BASE] = *change_baseline(run->change, &suite->commits[TREE_HEAD]);
    if (!mix_tree(suite, TREE_HEAD, "old_tests", TREE_OLD_TESTS, error) ||
        !mix_tree(suite, TREE_BASE, "new_tests", TREE_NEW_TESTS, error))
        return NULL;
    suite->share = choose_share(suite, number);
    choose_focus(suite);
    return g_steal_pointer(&suite);
}

bool suite_tests_changed(const Suite *suite)
{
    return json_array_size(json_object_get(suite->plan, "old_tests")) > 0;
}

static bool can_select(const Suite *suite, GTree *known, const TestCase *test)
{
    const Runner *runner = suite->head->runner;
    if (runner != suite->base->runner || test_case_is_command(test))
        return false;
    if (runner->runs_file == NULL)
        return *test->name != '\0';
    return suite->head->selectable && suite->base->selectable &&
           (runner->excludes || string_map_has(known, test->unit));
}

Selection *suite_narrow(const Suite *suite, const GPtrArray *tests, Selection *scope)
{
    g_autoptr(GTree) known = string_map_new(NULL);
    g_auto(GStrv) units = json_dup_strings(suite->plan, "units");
    FOR_EACH_STRING(unit, units)
        string_map_put(known, unit, NULL);
    bool by_name = suite->head->runner->selects_names && tests->len <= NAMES_LIMIT;
    g_autoptr(Selection) narrow = selection_new_empty();
    FOR_EACH(const TestCase, test, tests) {
        if (!can_select(suite, known, test))
            return json_incref(scope);
        selection_add(narrow, test->unit, by_name ? test->name : NULL);
    }
    return g_steal_pointer(&narrow);
}

/* A unit that is no file, such as a Go package or a crate, can have its tests anywhere below it. */
static bool may_declare(const Suite *suite, const char *unit, const char *path)
{
    if (suite->head->runner->runs_file == NULL)
        return path_below(suite->dir, path) != NULL;
    return text_equal(unit, path) || path_below(unit, path) != NULL;
}

const json_t *suite_find_declared(const Suite *suite, const char *list, const TestCase *test)
{
    const json_t *entries = json_object_get(suite->edits, list);
    g_autofree char *unit = path_join(suite->dir, test->unit);
    const json_t *best = NULL;
    size_t best_length = 0;
    FOR_EACH_ITEM(entry, entries) {
        const char *name = json_get_text(entry, "name");
        const char *path = json_get_text(entry, "path");
        if (name != NULL && path != NULL && strlen(name) > best_length &&
            may_declare(suite, unit, path) && declaration_is_named(name, test->name)) {
            best = entry;
            best_length = strlen(name);
        }
    }
    return best;
}
