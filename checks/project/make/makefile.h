/* What one call of `make` reads and runs. No condition or function is evaluated: every branch and
 * every argument counts, so it finds too much rather than too little. */
#pragma once

#include "checks/project/make/statements.h"
#include "gate/git/view.h"

typedef struct {
    const char *dir;
    const char *file; /* from the top; NULL for the one that make finds in `dir` */
    GStrv goals;      /* empty or NULL for the default */
} MakeCall;

typedef struct {
    GPtrArray *statements; /* MakeStatement, with those of included files in their place */
    GTree *files;          /* the paths that make reads, or would if they were there */
    GTree *targets;        /* each target, to the list of its rules */
    GTree *phony;        /* the targets that are needed, and are made even if such a file exists */
    GPtrArray *commands; /* what it hands to the shell, with variables filled in */
    bool is_partial;     /* a limit was reached, or a file could not be read */
} MakeRun;

/* Marks the statements that decide what the call does as used. */
MakeRun *make_run_read(View *view, const ObjectId *commit, const MakeCall *call);
void make_run_free(MakeRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MakeRun, make_run_free)
