/* What check_test_plan has worked out, as the test stages read it. Folders and paths are written
 * from the top. */
#pragma once

#include "checks/tests/runners/invocation.h"

/* A test in the text of a changed file. */
typedef struct {
    const char *path, *name;
    /* For one that the head has: */
    int line;
    bool touched;        /* it is new or edited */
    bool is_new;         /* it is no older test under another name */
    bool name_may_vary;  /* the runner may make another name of it */
    bool checks_nothing; /* known only if it is touched */
    const char *diff;    /* the most relevant part of the edit, or NULL */
    /* For one that only the base has: */
    const char *successor; /* the name of a test much like it, or NULL */
    bool words_remain;     /* its calls and values are still in its file */
} DeclaredTest;

/* A unit that is likely to fail. */
typedef struct {
    const char *unit, *reason;
    bool edited;
} FocusChoice;

/* A version of a file, to be laid over a tree. */
typedef struct {
    TreeFile file;
    const char *text; /* its content, if no tree has that yet; or NULL */
} OverlayFile;

/* See only_edit.h. The texts are NULL if the change edits more. */
typedef struct {
    const char *words, *path;
    int first, last;
} OnlyEdit;

typedef struct {
    int index; /* in the policy's list, or -1 if it was detected */
    const char *name, *run, *dir;
    Invocation *head, *base;
    GStrv units; /* every unit that is known on either side */
    /* Maps from a unit that only one side has to its name on the other, or to null. */
    json_t *to_base, *to_head;
    GStrv checked;     /* the changed files that a run of it checks */
    GStrv inert_edits; /* see inert_edits.h; only where the runner's products need them */
    /* Maps each changed file whose tests it should run to whether that folder had tests. */
    json_t *test_files;
    GPtrArray *focus;                 /* FocusChoice, the best first */
    GPtrArray *old_tests, *new_tests; /* OverlayFile: see overlay.h, also for these three */
    bool mixes, tests_dropped, source_changed;
    bool is_dispensable; /* the change is not held if the suite cannot run on the base either */
    const GPtrArray *present, *gone; /* DeclaredTest, of all suites */
    OnlyEdit only_edit;
} SuitePlan;

typedef struct {
    GPtrArray *suites;         /* SuitePlan */
    GStrv idle;                /* the names of the suites that the change does not concern */
    GStrv deleted;             /* and of those whose folder it deletes */
    const char *untested;      /* a changed source file that no suite reaches, or NULL */
    const char *unrun;         /* a test of it that no suite runs, or NULL */
    const char *advice;        /* the policy line that would have it tested */
    GPtrArray *present, *gone; /* DeclaredTest */
    json_t *facts;             /* holds the texts */
    OnlyEdit only_edit;
} TestPlan;

/* Refuses facts with a member that is missing, unknown or of another type: what is absent would
 * read as false or empty, which for most of them is the answer that lets a change pass. */
TestPlan *test_plan_decode(json_t *facts, GError **error);
void test_plan_free(TestPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestPlan, test_plan_free)

/* Whether the tests of a unit, written from the top, can be in the file at `path`. */
bool suite_plan_may_declare(const SuitePlan *plan, const char *unit, const char *path);

/* Which of `tests`, the plan's `present` or `gone`, a runner's case comes from, or NULL. */
const DeclaredTest *suite_plan_find(const SuitePlan *plan, const GPtrArray *tests,
                                    const TestCase *test);

/* Whether the change adds or edits the text of a case. */
bool suite_plan_touches(const SuitePlan *plan, const TestCase *test);
