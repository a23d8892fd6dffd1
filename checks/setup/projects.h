/* Finds the projects of the base whose packages a command needs. */
#pragma once

#include "checks/setup/installers/installer.h"

typedef struct {
    const PackageSource *source;
    char *dir;
    GTree *words; /* of the commands that need it; those of tests have a value */
    bool for_linters;
    bool is_certain; /* a command is known to be in its language */
    bool is_below;   /* a command starts above its folder */
} NeededProject;

typedef struct {
    const char *command, *dir;
    bool is_linter;
    bool is_known; /* with `code`, which is the globs of what it runs or checks */
    Strings code;
} PackageUser;

/* A GPtrArray that owns its NeededProject. */
GPtrArray *needed_projects_new(void);
void needed_projects_add(GPtrArray *projects, const Project *base, const PackageUser *user);

/* Whether that commit has a manifest or lockfile of it. */
bool needed_project_is_in(const NeededProject *project, const Project *commit);
/* That of the manager which the project's files point to. */
const Installer *needed_project_installer(const NeededProject *project, const Project *base);
