/* A throw-away copy of the tested commit with probes and switched-off mutants, and runs on it. No
 * such run decides whether a test passed. */
#pragma once

#include "stages/tests/run/instrumented.h"

typedef struct {
    const Suite *suite;
    const LogicPlan *logic;
    Instrumented made;
    GPtrArray *traced_in; /* the folder of each traced run */
    GHashTable *left_out; /* the probes and mutants that did not compile */
    GTree *build;         /* to start from, or NULL */
    /* For the commands that are running, with a mutant or traced; 0 for none. */
    _Atomic guint64 limit_ms, trace_limit_ms;
    _Atomic bool is_cancelled;
    bool is_beside_head;
    bool needs_own_build; /* and no longer starts from the head's */
} ProbedTree;

/* A `limit_ms` that stops them at once. */
enum { LIMIT_NOW = 1 };

typedef struct {
    CommandResult *command;
    TestResults *results;
    json_t *facts; /* see trace.h */
} ProbedRun;

void probed_run_free(ProbedRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProbedRun, probed_run_free)

/* Borrows both. */
ProbedTree *probed_tree_new(const Suite *suite, const LogicPlan *logic);
void probed_tree_free(ProbedTree *tree);

/* Whether the probes of the file take effect only through a build. */
bool probes_need_build(const char *path);

bool probed_tree_has(const ProbedTree *tree, int probe);
void probed_tree_set_limit(ProbedTree *tree, guint64 limit_ms);
/* Any thread may call it. */
void probed_tree_cancel(ProbedTree *tree);

/* Runs tests with the probes on. What keeps the tree from building is left out. */
ProbedRun *probed_tree_trace(ProbedTree *tree, const Selection *selection, GError **error);
/* Runs tests with one mutant on, or with 0 none, and no network. Threads may do so side by side. */
ProbedRun *probed_tree_try(const ProbedTree *tree, const Selection *selection, int mutant,
                           guint64 timeout_ms);
