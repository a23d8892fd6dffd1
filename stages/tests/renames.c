#include "stages/tests/renames.h"

#include "checks/tests/edits/declarations.h"
#include "gate/base/json_loop.h"

struct Heirs {
    const Trial *head;
    /* How many new tests are not yet claimed. */
    GTree *by_stem, *by_unit;
    GPtrArray *fresh; /* TestCase that are new, until a table's row is looked for among them */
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

Heirs *heirs_new(const Trial *head, const Trial *earlier)
{
    Heirs *heirs = g_new(Heirs, 1);
    *heirs = (Heirs){head, string_map_new(NULL), string_map_new(NULL), g_ptr_array_new(),
                     string_map_new(NULL)};
    FOR_EACH(const TestCase, test, head->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED || *test->name == '\0' ||
            test_results_find(earlier->results, test->id) != NULL)
            continue;
        g_autofree char *stem = stem_of(test);
        adjust(heirs->by_stem, stem, 1);
        adjust(heirs->by_unit, test->unit, 1);
        g_ptr_array_add(heirs->fresh, (TestCase *)test);
    }
    return heirs;
}

void heirs_free(Heirs *heirs)
{
    g_tree_unref(heirs->by_stem);
    g_tree_unref(heirs->by_unit);
    g_ptr_array_unref(heirs->fresh);
    g_tree_unref(heirs->rows);
    g_free(heirs);
}

static bool runs(const Trial *head, const char *declared)
{
    FOR_EACH(const TestCase, test, head->results->cases) {
        if (test->outcome != OUTCOME_SKIPPED && declaration_is_named(declared, test->name))
            return true;
    }
    return false;
}

static bool take_row(Heirs *heirs, const char *unit)
{
    FOR_EACH(const TestCase, test, heirs->fresh) {
        if (suite_find_declared(heirs->head->suite, "present", test) == NULL)
            adjust(heirs->rows, test->unit, 1);
    }
    g_ptr_array_set_size(heirs->fresh, 0);
    return take(heirs->rows, unit);
}

bool heirs_claim(Heirs *heirs, const TestCase *gone)
{
    g_autofree char *stem = stem_of(gone);
    if (take(heirs->by_stem, stem))
        return true;
    /* Where its text is not known to be gone, as with generated names, only the count can tell. */
    const json_t *declared = suite_find_declared(heirs->head->suite, "gone", gone);
    if (declared == NULL)
        return take(heirs->by_unit, gone->unit);
    const char *heir = json_get_text(declared, "heir");
    return (heir != NULL && runs(heirs->head, heir)) ||
           (json_get_bool(declared, "lingers") && take_row(heirs, gone->unit));
}

const json_t *heirs_find_origin(const Suite *suite, const TestCase *test)
{
    const json_t *declared = suite_find_declared(suite, "present", test);
    /* The text is as it was, so what is around it has the new name. */
    if (declared == NULL || !json_get_bool(declared, "touched"))
        return declared;
    FOR_EACH_ITEM(gone, json_object_get(suite->edits, "gone")) {
        if (text_equal(json_get_text(gone, "heir"), json_get_text(declared, "name")))
            return gone;
    }
    return NULL;
}

/* What tells the cases of one test apart: its parameters, or the name of its subtest. */
static const char *variant_of(const TestCase *test, const json_t *declared)
{
    const char *name = json_get_text(declared, "name");
    return strstr(test->name, name) + strlen(name);
}

static bool is_case_of(const Suite *suite, const json_t *origin, const TestCase *test)
{
    return suite_find_declared(suite, "gone", test) == origin ||
           suite_find_declared(suite, "present", test) == origin;
}

const TestCase *heirs_find_old_failure(const Trial *head, const Trial *base, const TestCase *test)
{
    const Suite *suite = head->suite;
    const json_t *origin = heirs_find_origin(suite, test);
    if (origin == NULL)
        return NULL;
    const char *variant = variant_of(test, suite_find_declared(suite, "present", test));
    const TestCase *failed = NULL;
    FOR_EACH(const TestCase, old, base->results->cases) {
        if (test_results_find(head->results, old->id) != NULL || !is_case_of(suite, origin, old) ||
            !text_equal(variant_of(old, origin), variant))
            continue;
        /* Among namesakes, it may be the one that passed. */
        if (old->outcome != OUTCOME_FAILED)
            return NULL;
        failed = old;
    }
    return failed;
}
