/* The files that the commands of the checks name or call: scripts, settings, the parts of a
 * Makefile or of package.json that they use, and what links among these point at. The commands are
 * the policy's, and the usual test and lint tasks in the folders above each changed file. All is
 * read from the base, so a change cannot talk its way out. */
#pragma once

#include "checks/check.h"

typedef struct {
    enum {
        REACHED_SCRIPT,   /* any edit counts */
        REACHED_SETTINGS, /* an edit counts unless it is to comments or layout */
        REACHED_FOLDER,   /* of settings */
        REACHED_PART,     /* the change edits a part that the command uses */
    } how;
    char *what;    /* "A script that `make test` runs" */
    unsigned line; /* of a part, in the head; may be 0 */
} Reached;

typedef struct Reach Reach;

Reach *reach_find(const CheckInput *input);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* NULL if no command reaches the path, which may be NULL. */
const Reached *reach_lookup(const Reach *reach, const char *path);
