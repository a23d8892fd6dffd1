/* How a manager installs the packages of one project. A new one is a file here and a row in
 * installer.c. */
#pragma once

#include "checks/project/managers/manager.h"
#include "checks/project/tree.h"
#include "gate/base/formats/json.h"

typedef struct {
    const Project *base; /* decides which programs install, and their versions */
    const Project *side; /* whose packages they are */
    const char *dir;
    Strings tools; /* those of the source's that the checks start */
    bool for_linters;
} InstallRequest;

/* The scripts are for `sh -e` in the project's folder, and may call what scripts/install.sh
 * defines. Any member but `command` may be NULL. */
typedef struct {
    char *command; /* as a person would type it: "npm ci" */
    char *script;  /* NULL for just `command` */
    char *lenient; /* tried if that fails: it does without the lockfile, or installs less */
    char *probe;   /* succeeds, without a network, if the machine has the packages */
    /* What the manifest asks for, to tell an edit of that from any other; "" for no packages. */
    char *declared;
    Strings results; /* what it makes in the folder; the first is removed if it fails */
    Strings env;     /* NAME=value, for the commands that follow */
} Install;

void install_clear(Install *install);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Install, install_clear)

typedef struct {
    const PackageManager *manager;
    void (*plan)(const InstallRequest *request, Install *install);
    /* Whether the project in `dir` says that this is its manager. May be NULL. */
    bool (*is_declared)(const Project *project, const char *dir);
    /* For the first installer of a source: globs of the members' folders if `dir` is a workspace,
     * and otherwise NULL. May be NULL. */
    GStrv (*members)(const Project *project, const char *dir);
    /* The same: whether the manifest in `dir` is there only for the settings of tools. */
    bool (*holds_only_settings)(const Project *project, const char *dir);
} Installer;

/* Those of one source stand together. Ends with NULL. */
extern const Installer *const installers[];

bool install_side_has(const InstallRequest *request, const char *name);
/* A manifest in JSON, TOML or INI, which the caller owns. NULL if it is absent or malformed. */
json_t *manifest_load(const Project *project, const char *dir, const char *name);
/* The member at a path such as "tool/uv", borrowed, or NULL. */
json_t *manifest_at(const json_t *manifest, const char *path);
/* Those of the `parts` that are not empty, as a text for `declared`. The caller frees it. */
char *manifest_describe(const json_t *manifest, Strings parts);
