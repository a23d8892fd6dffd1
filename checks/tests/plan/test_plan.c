#include "checks/tests/plan/test_plan.h"

#include "checks/tests/edits/declarations.h"
#include "gate/base/formats/json_decode.h"

static bool decode_present(json_t *json, void *item, GError **error)
{
    DeclaredTest *test = item;
    return json_decode(json, error, JSON_TEXT("path", &test->path), JSON_TEXT("name", &test->name),
                       JSON_INT("line", &test->line), JSON_BOOL("touched", &test->touched),
                       JSON_BOOL("is_new", &test->is_new),
                       JSON_BOOL("name_may_vary", &test->name_may_vary),
                       JSON_BOOL("checks_nothing", &test->checks_nothing),
                       JSON_OPTIONAL_TEXT("diff", &test->diff));
}

static bool decode_gone(json_t *json, void *item, GError **error)
{
    DeclaredTest *test = item;
    return json_decode(json, error, JSON_TEXT("path", &test->path), JSON_TEXT("name", &test->name),
                       JSON_OPTIONAL_TEXT("successor", &test->successor),
                       JSON_BOOL("words_remain", &test->words_remain));
}

static bool decode_choice(json_t *json, void *item, GError **error)
{
    FocusChoice *choice = item;
    return json_decode(json, error, JSON_TEXT("unit", &choice->unit),
                       JSON_TEXT("reason", &choice->reason), JSON_BOOL("edited", &choice->edited));
}

static bool decode_overlay_file(json_t *json, void *item, GError **error)
{
    OverlayFile *overlay = item;
    const char *path, *id;
    int mode;
    if (!json_decode(json, error, JSON_TEXT("path", &path), JSON_INT("mode", &mode),
                     JSON_OPTIONAL_TEXT("id", &id), JSON_OPTIONAL_TEXT("text", &overlay->text)))
        return false;
    overlay->file = (TreeFile){g_strcompress(path), .mode = mode};
    return object_id_parse(&overlay->file.id, id) || overlay->text != NULL || mode == FILE_ABSENT ||
           fail(error, GATE_ERROR_INPUT, "a file has neither `id` nor `text`");
}

static bool decode_suite(json_t *json, void *item, GError **error)
{
    SuitePlan *suite = item;
    json_t *head, *base, *focus, *old_tests, *new_tests;
    suite->focus = g_ptr_array_new_with_free_func(g_free);
    suite->old_tests = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    suite->new_tests = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    return json_decode(json, error, JSON_INT("index", &suite->index),
                       JSON_TEXT("name", &suite->name), JSON_TEXT("run", &suite->run),
                       JSON_TEXT("dir", &suite->dir), JSON_MAP("head", &head),
                       JSON_MAP("base", &base), JSON_TEXTS("units", &suite->units),
                       JSON_MAP("to_base", &suite->to_base), JSON_MAP("to_head", &suite->to_head),
                       JSON_TEXTS("checked", &suite->checked),
                       JSON_TEXTS("inert_edits", &suite->inert_edits),
                       JSON_MAP("test_files", &suite->test_files), JSON_LIST("focus", &focus),
                       JSON_LIST("old_tests", &old_tests), JSON_LIST("new_tests", &new_tests),
                       JSON_BOOL("mixes", &suite->mixes),
                       JSON_BOOL("is_dispensable", &suite->is_dispensable),
                       JSON_BOOL("tests_dropped", &suite->tests_dropped),
                       JSON_BOOL("source_changed", &suite->source_changed)) &&
           (suite->head = invocation_from_json(head, error)) != NULL &&
           (suite->base = invocation_from_json(base, error)) != NULL &&
           json_decode_list(focus, decode_choice, sizeof(FocusChoice), suite->focus, error) &&
           json_decode_list(old_tests, decode_overlay_file, sizeof(OverlayFile), suite->old_tests,
                            error) &&
           json_decode_list(new_tests, decode_overlay_file, sizeof(OverlayFile), suite->new_tests,
                            error);
}

static void suite_plan_free(void *data)
{
    SuitePlan *suite = data;
    g_clear_pointer(&suite->head, invocation_free);
    g_clear_pointer(&suite->base, invocation_free);
    g_strfreev(suite->units);
    g_strfreev(suite->checked);
    g_strfreev(suite->inert_edits);
    g_ptr_array_unref(suite->focus);
    g_ptr_array_unref(suite->old_tests);
    g_ptr_array_unref(suite->new_tests);
    g_free(suite);
}

void test_plan_free(TestPlan *plan)
{
    g_ptr_array_unref(plan->suites);
    g_ptr_array_unref(plan->present);
    g_ptr_array_unref(plan->gone);
    g_strfreev(plan->idle);
    g_strfreev(plan->deleted);
    json_decref(plan->facts);
    g_free(plan);
}

static bool decode_only_edit(json_t *json, OnlyEdit *edit, GError **error)
{
    return json_object_size(json) == 0 ||
           json_decode(json, error, JSON_TEXT("words", &edit->words),
                       JSON_TEXT("path", &edit->path), JSON_INT("first", &edit->first),
                       JSON_INT("last", &edit->last));
}

static bool decode_plan(TestPlan *plan, GError **error)
{
    json_t *suites, *edits, *present, *gone, *only_edit;
    return json_decode(plan->facts, error, JSON_LIST("suites", &suites), JSON_MAP("edits", &edits),
                       JSON_TEXTS("idle", &plan->idle), JSON_TEXTS("deleted", &plan->deleted),
                       JSON_MAP("only_edit", &only_edit),
                       JSON_OPTIONAL_TEXT("untested", &plan->untested),
                       JSON_OPTIONAL_TEXT("unrun", &plan->unrun),
                       JSON_OPTIONAL_TEXT("advice", &plan->advice)) &&
           decode_only_edit(only_edit, &plan->only_edit, error) &&
           json_decode(edits, error, JSON_LIST("present", &present), JSON_LIST("gone", &gone)) &&
           json_decode_list(suites, decode_suite, sizeof(SuitePlan), plan->suites, error) &&
           json_decode_list(present, decode_present, sizeof(DeclaredTest), plan->present, error) &&
           json_decode_list(gone, decode_gone, sizeof(DeclaredTest), plan->gone, error);
}

TestPlan *test_plan_decode(json_t *facts, GError **error)
{
    g_autoptr(TestPlan) plan = g_new(TestPlan, 1);
    *plan = (TestPlan){.suites = g_ptr_array_new_with_free_func(suite_plan_free),
                       .present = g_ptr_array_new_with_free_func(g_free),
                       .gone = g_ptr_array_new_with_free_func(g_free),
                       .facts = json_incref(facts)};
    if (!decode_plan(plan, error)) {
        g_prefix_error(error, "the plan of the tests is damaged, which is a fault in gate: ");
        return NULL;
    }
    FOR_EACH(SuitePlan, suite, plan->suites) {
        suite->present = plan->present;
        suite->gone = plan->gone;
        suite->only_edit = plan->only_edit;
    }
    return g_steal_pointer(&plan);
}

/* A unit that is no file, such as a Go package or a crate, can have its tests anywhere below it. */
bool suite_plan_may_declare(const SuitePlan *plan, const char *unit, const char *path)
{
    if (plan->head->runner->runs_file == NULL)
        return path_below(plan->dir, path) != NULL;
    return text_equal(unit, path) || path_below(unit, path) != NULL;
}

const DeclaredTest *suite_plan_find(const SuitePlan *plan, const GPtrArray *tests,
                                    const TestCase *test)
{
    g_autofree char *unit = path_join(plan->dir, test->unit);
    const DeclaredTest *best = NULL;
    FOR_EACH(const DeclaredTest, declared, tests) {
        if ((best == NULL || strlen(declared->name) > strlen(best->name)) &&
            suite_plan_may_declare(plan, unit, declared->path) &&
            declaration_is_named(declared->name, test->name))
            best = declared;
    }
    return best;
}

bool suite_plan_touches(const SuitePlan *plan, const TestCase *test)
{
    const DeclaredTest *declared = suite_plan_find(plan, plan->present, test);
    return declared != NULL && declared->touched;
}
