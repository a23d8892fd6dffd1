/* A package manager. A new one is a file here and a row in manager.c. */
#pragma once

#include "checks/project/managers/registry.h"

/* A pattern for whole words of a command with one space between them, the first without its folder.
 */
#define WORDS(pattern) "^(?:" pattern ")(?= |$)"

/* Downloads or content-addressed build results. */
typedef struct {
    const char *folder;                    /* below the home, unless the variable moves it */
    const char *variable, *below_variable; /* may be NULL */
    bool holds_builds;                     /* and so is worth carrying from command to command */
    bool only_installing_reads;
    Strings settings; /* globs of what is left out, as it may hold a password */
} PackageCache;

/* Where a project names a registry of its own. */
typedef struct {
    const char *file;    /* from the project's folder */
    const char *pattern; /* see URL_GROUP */
    RegistryRole role;
} RegistrySetting;

/* Where packages come from and where they go, which several managers may have in common. */
typedef struct {
    Strings installed;       /* globs of the folders that packages get within a project */
    Strings program_folders; /* where their programs go */
    Strings hosts;           /* of the usual registry */
    Strings ask_registry;    /* a command that prints the caller's registry, or NULL */
    const char *in_answer;   /* if it prints more, a pattern whose first group is the registry */
    Strings variables;       /* name another registry; the caller's first comes before asking */
    /* Globs within an `installed` folder: of what may hold a password and is left out, and of
     * files that say from which URLs the packages came. */
    Strings settings, records;

    Strings code;  /* names of files in the languages that use it */
    Strings tools; /* programs that it has under their own name, and that need no manifest */
    const char *install_tools; /* the function of install.sh for those */
    bool nests;                /* code sees the packages of the projects above it too */
    /* Patterns for the log of a failed install, whose first group is the package at fault. */
    Strings failures;
} PackageSource;

/* Any member but `programs` and `source` may be NULL. Lists of structs end with a zero row. */
typedef struct {
    Strings programs;
    const PackageSource *source;
    const char *launcher; /* the WORDS that start a program of the project's packages */
    bool runs_scripts;    /* those of package.json */
    Strings manifests;    /* the names of the files that make a folder a project */
    Strings lockfiles;    /* globs of names */
    Strings other_files;  /* the same, for what else decides what is installed */
    Strings hosts;        /* that it needs beside its source's */
    const RegistrySetting *registries;
    const PackageCache *caches;
} PackageManager;

#define REGISTRIES(...) ((const RegistrySetting[]){__VA_ARGS__, {NULL}})
#define CACHES(...) ((const PackageCache[]){__VA_ARGS__, {NULL}})

#define NPMRC_REGISTRIES                                                                           \
    {".npmrc", NPMRC_REGISTRY, REGISTRY_INSTEAD},                                                  \
    {                                                                                              \
        ".npmrc", NPMRC_SCOPE                                                                      \
    }

#define PYPROJECT_REGISTRIES                                                                       \
    {                                                                                              \
        "pyproject.toml",                                                                          \
            "(?m)^\\[\\[?tool\\.(?:uv(?:\\.index)?|(?:poetry|pdm)\\.source)\\]\\]?\\s*+"           \
            "(?:^(?!\\[).*+\\s*+)*?^(?:index-)?url *= *[\"']" URL_GROUP                            \
    }

#define PNPM_STORE ".local/share/pnpm/store"

extern const PackageSource source_npm, source_pypi, source_maven;
extern const PackageManager manager_npm, manager_pnpm, manager_yarn, manager_bun, manager_pip,
    manager_uv, manager_poetry, manager_pdm, manager_pipenv, manager_hatch, manager_go,
    manager_cargo, manager_bundler, manager_composer, manager_maven, manager_gradle;

/* Ends with NULL. */
extern const PackageManager *const package_managers[];

#define FOR_EACH_MANAGER(manager) FOR_EACH_ROW(PackageManager, manager, package_managers)

/* The first manager with this program, or NULL. */
const PackageManager *manager_of_program(const char *program);
/* The manager for which a file of this name is a manifest, or NULL. */
const PackageManager *manager_of_manifest(const char *name);
/* Whether a file of this name is one of the manager's manifests or lockfiles. */
bool manager_is_shown_by(const PackageManager *manager, const char *name);
/* The manager whose packages a file of this name decides, or NULL. */
const PackageManager *manager_of_file(const char *name);
/* Whether one of this name decides what is installed within a project. */
bool managers_install_from(const char *name);

/* Where managers put programs, from a project's folder, in the order for PATH. Borrowed. */
Strings managers_program_folders(void);
