/* Tells when tests ran on what is left of an earlier build, and not on the change. */
#pragma once

#include "gate/sandbox/sandbox.h"
#include "stages/engine/run.h"

/* Whether the file is the project's code, and has to be compiled to have an effect. */
bool stale_build_is_compiled(const char *path);

/* Whether `setup`, which made this of the workspace, may have built the file at `path`. */
bool stale_build_may_hold(const Layer *made, const char *path);

/* An installed copy that does not follow a changed file. */
typedef struct {
    char *path; /* NULL if there is none */
    const char *changed;
} StaleCopy;

void stale_copy_clear(StaleCopy *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StaleCopy, stale_copy_clear)
/* NULL if there is none, or the command built the project itself. The caller frees it. */
char *stale_copy_describe(const StaleCopy *copy, const SandboxOutcome *outcome);

typedef struct {
    GPtrArray *kept;     /* the builds that the change may outdate */
    GPtrArray *watched;  /* they and their folders, for the sandbox's job; ends with NULL */
    const char *changed; /* a file that should have them built again */
} KeptBuilds;

/* `made` is what `setup` made of the workspace, or NULL. */
void kept_builds_find(KeptBuilds *builds, const Run *run, const GPtrArray *installed,
                      const Layer *made);
void kept_builds_clear(KeptBuilds *builds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeptBuilds, kept_builds_clear)

/* NULL unless the command used them and built nothing. The caller frees it. */
char *kept_builds_describe_use(const KeptBuilds *builds, const SandboxOutcome *outcome);
