/* One test suite of a run, as the focused and the broad stage share it. */
#pragma once

#include "checks/tests/runners/invocation.h"
#include "stages/engine/run.h"

typedef enum {
    TREE_HEAD,      /* the head merged into the base */
    TREE_BASE,      /* or the merge base, after a conflict */
    TREE_OLD_TESTS, /* the head's code under the base's tests */
    TREE_NEW_TESTS, /* the base's code under the head's tests */
    TREE_COUNT,
} TreeKind;

typedef struct Trial Trial;

typedef struct {
    Run *run;
    const json_t *plan;  /* its entry in the facts of check_test_plan */
    const json_t *edits; /* see checks/tests/edits/edits.h */
    TestSuite settings;
    const char *name, *dir;
    Invocation *head, *base;
    ObjectId commits[TREE_COUNT]; /* the mixed ones are unset if there is nothing to mix */

    /* Units go by the head's names throughout. */
    Selection *share;  /* what this shard runs */
    Selection *focus;  /* what of that runs first */
    Selection *edited; /* what of that the change edits */
    bool edits_units;  /* in any shard */

    GPtrArray *trials;
    GTree *reported; /* the ids of the tests, and the doubts, that have a finding */
    bool is_broken, proof_sought;
    json_t *uncovered; /* see check_test_coverage; NULL without coverage */
    char *proof;       /* a sentence, once a test proves the change */

    /* These belong to the stage that is running. */
    StageId stage;
    FindingList *findings;
    const Trial *outcome; /* the run on the head that the stage reports */
    bool could_not_run;
    GError *error;
} Suite;

/* `number` counts the run's suites from 0. Borrows `plan` and `edits`. */
Suite *suite_new(Run *run, const json_t *plan, const json_t *edits, size_t number, GError **error);
void suite_free(Suite *suite);

bool suite_tests_changed(const Suite *suite);

/* The least that the runner can be asked for that holds these TestCase, or else `scope`. The caller
 * frees it. */
Selection *suite_narrow(const Suite *suite, const GPtrArray *tests, Selection *scope);

/* The entry of `list` ("present" or "gone") in the edits that declares a test, or NULL. */
const json_t *suite_find_declared(const Suite *suite, const char *list, const TestCase *test);
