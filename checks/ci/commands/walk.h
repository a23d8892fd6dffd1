/* Follows a script to the commands that it ends up running. */
#pragma once

#include "checks/ci/commands/command.h"

/* Where the walk is. It is copied, and changed, on the way into a task. */
typedef struct CiWalk {
    const Project *project;
    GPtrArray *commands; /* gets each CiCommand */
    const CiJob *job;
    const CiStep *step;
    const char *dir;
    json_t *env;
    const char *obstacle; /* for all that is found from here on */
    const char *via;
    const char *task;            /* the command that is being followed, or NULL */
    const struct CiWalk *caller; /* where that was found */
    unsigned depth;
    long *budget; /* for the whole walk, in bytes of script */
} CiWalk;

#define CI_WALK_BUDGET ((long)(16 * MIB))
#define CI_NOT_LITERAL "it is put together as it runs"

/* A script may change `outer->env`, and sets `*final_dir`, if given, to the folder that it ends in.
 */
void ci_walk_script(const CiWalk *outer, const char *script, char **final_dir);
void ci_walk_action(const CiWalk *walk, const char *uses, const json_t *with);

/* Adds a command as it is. */
CiCommand *ci_walk_add(const CiWalk *walk, CiKind kind, const char *text, const char *tool);

/* Each adds the commands behind one that starts its kind of task, or gives false. */
typedef bool CiTaskReader(const CiWalk *walk, const SimpleCommand *command, const char *text);
CiTaskReader ci_walk_tox, ci_walk_nox, ci_walk_pre_commit, ci_walk_make, ci_walk_package_script,
    ci_walk_composer_script, ci_walk_rake, ci_walk_workspace, ci_walk_shell_file;

/* Adds a command that starts no task. */
void ci_walk_classify(const CiWalk *walk, const SimpleCommand *command, const char *text);
/* Adds it only if gate drives its runner, with the linters that stand in its script. */
CiCommand *ci_walk_add_suite(const CiWalk *walk, const char *text);

/* The values of an option, from the word at `first` on, split at commas. The caller frees them. */
GStrv ci_option_values(const SimpleCommand *command, size_t first, Strings names);
