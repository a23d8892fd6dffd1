#include "stages/testing/heirs.h"

#include "checks/tests/declarations.h"

struct Heirs {
    const Trial *head;
    /* How many new tests are not yet claimed. */
    GTree *by_stem, *by_unit;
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
    *heirs = (Heirs){head, string_map_new(NULL), string_map_new(NULL)};
    FOR_EACH(const TestCase, test, head->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED || *test->name == '\0' ||
            test_results_find(earlier->results, test->id) != NULL)
            continue;
        g_autofree char *stem = stem_of(test);
        adjust(heirs->by_stem, stem, 1);
        adjust(heirs->by_unit, test->unit, 1);
    }
    return heirs;
}

void heirs_free(Heirs *heirs)
{
    g_tree_unref(heirs->by_stem);
    g_tree_unref(heirs->by_unit);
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
    return heir != NULL && runs(heirs->head, heir);
}
