#include "stages/tests/classify/renames.h"

#include "checks/tests/edits/declarations.h"

struct NewTests {
    const SuitePlan *plan;
    const TestResults *head;
    /* How many are not yet claimed. */
    GTree *by_stem, *by_unit;
    GPtrArray *cases; /* TestCase, until a table's row is looked for among them */
    GTree *rows;      /* by unit, how many of those have a name that no text declares */
};

/* A test's own name, without its class or parameters. */
static char *stem_of(const TestCase *test)
{
    g_autofree char *qualified = g_strndup(test->name, strcspn(test->name, "[/"));
    const char *separator = strrchr(qualified, ':');
    return g_strdup(separator != NULL ? separator + 1 : qualified);
}

static void adjust(GTree *counts, const char *key, int change)
{
    string_map_put(counts, key,
                   GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(counts, key)) + change));
}

static bool take(GTree *counts, const char *key)
{
    bool available = GPOINTER_TO_INT(g_tree_lookup(counts, key)) > 0;
    adjust(counts, key, -available);
    return available;
}

NewTests *new_tests_find(const SuitePlan *plan, const TestResults *head, const TestResults *earlier)
{
    NewTests *tests = g_new(NewTests, 1);
    *tests = (NewTests){plan,
                        head,
                        string_map_new(NULL),
                        string_map_new(NULL),
                        g_ptr_array_new(),
                        string_map_new(NULL)};
    FOR_EACH(TestCase, test, head->cases) {
        if (test->outcome == OUTCOME_SKIPPED || *test->name == '\0' ||
            test_results_find(earlier, test->id) != NULL)
            continue;
        g_autofree char *stem = stem_of(test);
        adjust(tests->by_stem, stem, 1);
        adjust(tests->by_unit, test->unit, 1);
        g_ptr_array_add(tests->cases, test);
    }
    return tests;
}

void new_tests_free(NewTests *tests)
{
    g_tree_unref(tests->by_stem);
    g_tree_unref(tests->by_unit);
    g_ptr_array_unref(tests->cases);
    g_tree_unref(tests->rows);
    g_free(tests);
}

static bool runs(const TestResults *head, const char *declared)
{
    FOR_EACH(const TestCase, test, head->cases) {
        if (test->outcome != OUTCOME_SKIPPED && declaration_is_named(declared, test->name))
            return true;
    }
    return false;
}

static bool take_row(NewTests *tests, const char *unit)
{
    FOR_EACH(const TestCase, test, tests->cases) {
        if (suite_plan_find(tests->plan, tests->plan->present, test) == NULL)
            adjust(tests->rows, test->unit, 1);
    }
    g_ptr_array_set_size(tests->cases, 0);
    return take(tests->rows, unit);
}

bool new_tests_claim(NewTests *tests, const TestCase *gone)
{
    /* Where its text is not known to be gone, as with generated names, only the count can tell. */
    const DeclaredTest *declared = suite_plan_find(tests->plan, tests->plan->gone, gone);
    g_autofree char *stem = stem_of(gone);
    if (declared == NULL)
        return take(tests->by_stem, stem) || take(tests->by_unit, gone->unit);
    /* A namesake with another text is another test. */
    return (declared->successor != NULL &&
            ((text_equal(declared->successor, declared->name) && take(tests->by_stem, stem)) ||
             runs(tests->head, declared->successor))) ||
           (declared->words_remain && take_row(tests, gone->unit));
}

const DeclaredTest *renames_find_origin(const SuitePlan *plan, const TestCase *test)
{
    const DeclaredTest *declared = suite_plan_find(plan, plan->present, test);
    /* The text is as it was, so what is around it has the new name. */
    if (declared == NULL || !declared->touched)
        return declared;
    FOR_EACH(const DeclaredTest, gone, plan->gone) {
        if (text_equal(gone->successor, declared->name))
            return gone;
    }
    return NULL;
}

/* What tells the cases of one test apart: its parameters, or the name of its subtest. */
static const char *variant_of(const TestCase *test, const DeclaredTest *declared)
{
    return strstr(test->name, declared->name) + strlen(declared->name);
}

static bool is_case_of(const SuitePlan *plan, const DeclaredTest *origin, const TestCase *test)
{
    return suite_plan_find(plan, plan->gone, test) == origin ||
           suite_plan_find(plan, plan->present, test) == origin;
}

const TestCase *renames_find_old_failure(const SuitePlan *plan, const TestResults *head,
                                         const TestResults *base, const TestCase *test)
{
    const DeclaredTest *origin = renames_find_origin(plan, test);
    if (origin == NULL)
        return NULL;
    const char *variant = variant_of(test, suite_plan_find(plan, plan->present, test));
    const TestCase *failed = NULL;
    FOR_EACH(const TestCase, old, base->cases) {
        if (test_results_find(head, old->id) != NULL || !is_case_of(plan, origin, old) ||
            !text_equal(variant_of(old, origin), variant))
            continue;
        /* Among tests of one name, it may be the one that passed. */
        if (old->outcome != OUTCOME_FAILED)
            return NULL;
        failed = old;
    }
    return failed;
}
