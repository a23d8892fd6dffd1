#include "checks/project/path_kind.h"
#include "checks/tests/checks.h"
#include "checks/tests/detect/untested.h"
#include "checks/tests/edits/edits.h"
#include "checks/tests/overlay/inline_tests.h"
#include "checks/tests/overlay/overlay.h"
#include "checks/tests/plan/inert_edits.h"
#include "checks/tests/plan/only_edit.h"
#include "checks/tests/plan/ranking.h"
#include "checks/tests/plan/suite_reach.h"

typedef struct {
    const CheckInput *input;
    Project base, head;
    GPtrArray *files; /* ChangedFile, from the base to the tested commit */
    Renamed *renamed;
    Attribution *attribution;
} Sides;

static void sides_clear(Sides *sides)
{
    g_clear_pointer(&sides->attribution, attribution_free);
    g_clear_pointer(&sides->renamed, renamed_free);
    project_clear(&sides->base);
    project_clear(&sides->head);
    g_clear_pointer(&sides->files, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

/* The units as the keys of an object. */
static json_t *list_units(const FoundSuite *suite, const Project *project)
{
    json_t *units = json_object();
    FOR_EACH(const TreeFile, file, project->files) {
        g_autofree char *unit = suite_unit_of(suite, project, file->path);
        if (unit != NULL)
            json_object_set_new(units, unit, json_null());
    }
    return units;
}

static json_t *units_missing_from(json_t *units, const json_t *others)
{
    json_t *missing = json_object();
    const char *unit;
    json_t *value;
    json_object_foreach(units, unit, value) {
        if (json_object_get(others, unit) == NULL)
            json_object_set(missing, unit, value);
    }
    return missing;
}

static void add_renames(const FoundSuite *suite, const Sides *sides, json_t *to_base,
                        json_t *to_head)
{
    FOR_EACH(const ChangedFile, file, sides->input->change->files) {
        if (file->before.path == NULL || file->after.path == NULL)
            continue;
        g_autofree char *old = suite_unit_of(suite, &sides->base, file->before.path);
        g_autofree char *new = suite_unit_of(suite, &sides->head, file->after.path);
        if (old != NULL && new != NULL && json_is_null(json_object_get(to_head, old)) &&
            json_is_null(json_object_get(to_base, new))) {
            json_put_text(to_base, new, old);
            json_put_text(to_head, old, new);
        }
    }
}

static void describe_units(const FoundSuite *suite, const Sides *sides, json_t *plan)
{
    g_autoptr(json_t) head_units = list_units(suite, &sides->head);
    g_autoptr(json_t) base_units = list_units(suite, &sides->base);
    json_t *to_base = units_missing_from(head_units, base_units);
    json_t *to_head = units_missing_from(base_units, head_units);
    add_renames(suite, sides, to_base, to_head);
    json_object_set_new(plan, "to_base", to_base);
    json_object_set_new(plan, "to_head", to_head);

    size_t count = json_object_size(head_units);
    json_object_set_new(plan, "focus",
                        suite->head->selectable
                            ? ranking_choose(suite, &sides->head, sides->input->change, count)
                            : json_array());
    json_object_update(head_units, base_units);
    json_t *units = json_array();
    for (void *at = json_object_iter(head_units); at; at = json_object_iter_next(head_units, at))
        json_array_append_new(units, json_string(json_object_iter_key(at)));
    json_object_set_new(plan, "units", units);
}

static json_t *describe_suite(const FoundSuite *suite)
{
    json_t *plan = json_object();
    json_put_text(plan, "name", suite->name);
    json_put_text(plan, "run", suite->run);
    json_put_text(plan, "dir", suite->dir);
    return plan;
}

/* Maps each changed file whose tests the suite should run to whether its folder had tests. */
static json_t *describe_test_files(const FoundSuite *suite, const Sides *sides)
{
    json_t *files = json_object();
    g_autoptr(GTree) folders = string_map_new(NULL);
    FOR_EACH(const TreeFile, file, sides->base.files) {
        if (path_holds_tests(file->path))
            g_tree_insert(folders, g_path_get_dirname(file->path), NULL);
    }
    FOR_EACH(const ChangedFile, file, sides->input->change->files) {
        g_autofree char *folder = g_path_get_dirname(file->path);
        if (suite_includes(suite, &sides->head, file->path) && !path_is_fixture(file->path) &&
            !path_is_peripheral(file->path))
            json_object_set_new(files, file->path, json_boolean(string_map_has(folders, folder)));
    }
    return files;
}

static json_t *plan_suite(const FoundSuite *suite, const Sides *sides, bool adds_tests)
{
    json_t *plan = describe_suite(suite);
    json_put_int(plan, "index", suite->index);
    json_put_bool(plan, "is_dispensable",
                  suite->is_optional && !attribution_needs(sides->attribution, suite));
    json_object_set_new(plan, "head", invocation_to_json(suite->head));
    json_object_set_new(plan, "base", invocation_to_json(suite->base));
    json_object_set_new(plan, "checked", attribution_list(sides->attribution, suite));
    json_object_set_new(plan, "test_files",
                        adds_tests ? describe_test_files(suite, sides) : json_object());
    json_object_set_new(
        plan, "inert_edits",
        inert_edits_list(sides->input->view, sides->files, suite->head->runner->products));
    describe_units(suite, sides, plan);
    overlay_describe(suite, sides->input, sides->files, sides->renamed, plan);
    return plan;
}

static bool has_folder(const Project *project, const char *folder)
{
    FOR_EACH(const TreeFile, file, project->files) {
        if (path_below(folder, file->path) != NULL)
            return true;
    }
    return false;
}

/* Returns the suites that the change concerns, and lists the others as `idle`. */
static GPtrArray *choose_suites(const GPtrArray *suites, const Sides *sides, json_t *facts)
{
    g_autoptr(SuiteReach) reach = suite_reach_new(sides->input->change, &sides->head);
    GPtrArray *wanted = g_ptr_array_new();
    json_object_set_new(facts, "idle", json_array());
    FOR_EACH(FoundSuite, suite, suites) {
        if (json_get_bool(sides->input->arguments, "everything") ||
            suite_reach_includes(reach, suite))
            g_ptr_array_add(wanted, suite);
        else
            json_array_append_new(json_object_get(facts, "idle"), json_text(suite->name));
    }
    return wanted;
}

/* Sorts the suites into `deleted` and `suites`, and adds what they share. */
static void describe_suites(const GPtrArray *wanted, const Sides *sides, json_t *facts)
{
    const json_t *present = json_object_get(json_object_get(facts, "edits"), "present");
    json_object_set_new(facts, "only_edit", only_edit_find(sides->input) ?: json_object());
    FOR_EACH_STRING(list, STRINGS("deleted", "suites"))
        json_object_set_new(facts, list, json_array());
    FOR_EACH(const FoundSuite, suite, wanted) {
        if (!has_folder(&sides->head, suite->dir) && has_folder(&sides->base, suite->dir))
            json_array_append_new(json_object_get(facts, "deleted"), json_text(suite->name));
        else
            json_array_append_new(json_object_get(facts, "suites"),
                                  plan_suite(suite, sides, json_array_size(present) > 0));
    }
}

static bool is_test_code(const GPtrArray *suites, const Policy *policy, const char *path)
{
    FOR_EACH(const FoundSuite, suite, suites) {
        if (path != NULL && suite_owns(suite, path))
            return true;
    }
    return path != NULL && path_is_test(policy, path);
}

/* Only those of the source: a test class under another name may be one that no longer runs. */
static Renamed *detect_renames(const CheckInput *input, const GPtrArray *suites)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    bool edits_tests = false;
    FOR_EACH(ChangedFile, file, input->change->files) {
        bool is_test = is_test_code(suites, input->policy, file->before.path) ||
                       is_test_code(suites, input->policy, file->after.path);
        edits_tests |= is_test || inline_tests_apply(file->path);
        if (!is_test)
            g_ptr_array_add(sources, file);
    }
    return renamed_detect(input->view, edits_tests && suites->len > 0 ? sources : NULL);
}

static bool plan(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_auto(Sides) sides = {input, {input->view}, {input->view}};
    object_id_parse(&sides.head.commit, json_get_text(input->arguments, "tested"));
    sides.base.commit = *change_baseline(input->change, &sides.head.commit);
    if (!project_list(&sides.base, error) || !project_list(&sides.head, error))
        return false;
    sides.files = tree_diff(input->view, &sides.base.commit, &sides.head.commit, error);
    if (sides.files == NULL)
        return false;

    g_autoptr(GPtrArray) suites = suites_find(input->policy, &sides.base, &sides.head);
    g_autoptr(GPtrArray) wanted = choose_suites(suites, &sides, output->facts);
    sides.renamed = detect_renames(input, wanted);
    sides.attribution = attribution_new(input, &sides.base, &sides.head, wanted);
    json_object_set_new(output->facts, "edits",
                        edits_describe(input, wanted, sides.renamed, output->findings));
    describe_suites(wanted, &sides, output->facts);
    attribution_describe_untested(sides.attribution, output->facts);
    return true;
}

static bool detect(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_auto(Project) base = {input->view, input->change->base};
    if (!project_list(&base, error))
        return false;
    g_autoptr(GPtrArray) suites = suites_find(input->policy, &base, &base);
    json_t *found = json_array();
    FOR_EACH(const FoundSuite, suite, suites) {
        g_autofree char *program = invocation_program(suite->base);
        json_t *entry = describe_suite(suite);
        json_put_text(entry, "program", program);
        json_array_append_new(found, entry);
    }
    json_object_set_new(output->facts, "suites", found);
    return true;
}

const Check check_test_plan = {"test-plan", plan};
const Check check_test_detect = {"test-detect", detect};
