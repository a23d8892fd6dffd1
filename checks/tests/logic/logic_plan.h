/* What check_test_logic has worked out, as the test stages read it. Lines are the head's. */
#pragma once

#include "checks/tests/runners/invocation.h"

/* The runtime that JavaScript's probes need in $GATE_IN, and its text. */
#define PRELOAD_NAME "gate_probe.cjs"
#define PRELOAD_OPTION "\"--require $GATE_IN/" PRELOAD_NAME " \""
const char *logic_preload(void);

/* A changed statement, or a mutant. */
typedef struct {
    int probe; /* 0 if it has none */
    int line;
    int first_built_line, last_built_line; /* in the tested commit */
    bool is_subtle;
    json_t *diffs; /* of a mutant: see mutant_diffs */
} Site;

typedef struct {
    const char *name, *path;
    int line;
    bool is_added;
    const char *obstacle;       /* why it has no probes, or NULL */
    int entry;                  /* the probe that every call reaches */
    GPtrArray *lines, *mutants; /* Site */
} ChangedFunction;

typedef struct {
    const char *path;
    json_t *insertions; /* for insertions_apply */
    const char *companion_name, *companion;
} ProbedFile;

typedef struct {
    GPtrArray *functions;                        /* ChangedFunction */
    GPtrArray *files;                            /* ProbedFile */
    bool changes_behavior, is_only_in_functions; /* see changes.h */
    bool records;                                /* its files tell the recorder of their calls */
    Invocation *invocation;                      /* the suite's, made fit for a tree with probes */
    json_t *facts;
} LogicPlan;

LogicPlan *logic_plan_decode(json_t *facts, GError **error);
void logic_plan_free(LogicPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogicPlan, logic_plan_free)

/* Adds to a GPtrArray the ProbedFile of a list, whose texts it borrows. */
bool probed_files_decode(json_t *list, GPtrArray *files, GError **error);
/* Puts in the `recording` of check_behavior_plan, which may be NULL. */
bool logic_plan_add_recording(LogicPlan *plan, json_t *recording, GError **error);
