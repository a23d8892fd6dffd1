/* What npm, pnpm, Yarn and Bun have in common. */
#pragma once

#include "checks/setup/installers/installer.h"

/* The version of `program` that `packageManager` or `devEngines` names: "" for any, and NULL if
 * they do not name it. The caller frees it. */
char *node_declared_version(const Project *project, const char *dir, const char *program);
bool node_declares(const Project *project, const char *dir, const char *program);

typedef struct {
    const char *program, *package;
    /* Unless the base pins a version: a shell pattern of those that will do, and what to fetch. */
    const char *accepted, *fetched;
    Strings lockfiles;
    const char *frozen, *unfrozen; /* the commands for with and without a lockfile */
    const char *options;           /* of both, that a person need not see; may be NULL */
} NodeInstaller;

void node_plan(const NodeInstaller *installer, const InstallRequest *request, Install *install);

GStrv node_members(const Project *project, const char *dir);
