/* The source files that a comparison reads, on either side. */
#pragma once

#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/tests/behavior/languages/driver_language.h"
#include "checks/tests/logic/changes.h"

typedef struct {
    char *path; /* on its own side */
    const LogicSource *source;
    const SourceChange *change; /* NULL if the change leaves the file alone */
    size_t mark_size;
    Outline *outline;
    GPtrArray *callables;
    Insertions *probes, *recording;
    char *scrubbed; /* its text without secrets */
    bool has_secrets;
    LogicSource *own_source;
    bool is_index; /* it stands for a folder that holds a changed file */
} Module;

typedef struct {
    const Policy *policy;
    const DriverLanguage *language;
    const LogicChange *change;
    Project head, base;
    GTree *in_head, *in_base; /* a path of the head to its Module, or to NULL */
    GPtrArray *searched;      /* the head's Module that may call what changed; changed ones first */
    Scrubber *scrubber;
} Modules;

/* Borrows `change`. */
Modules *modules_new(const CheckInput *input, const ObjectId *tested, const LogicChange *change,
                     const DriverLanguage *language);
void modules_free(Modules *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Modules, modules_free)

/* Adds to `searched` the files below `dir` that import a changed one, or stand for a folder above
 * it.
 */
void modules_add_importers(Modules *modules, const char *dir);
/* The base's version of one of the head's, or NULL. */
Module *modules_on_base(Modules *modules, const Module *module);
/* What `name` stands for in `*module`, which it sets to where that is declared. NULL if unknown. */
const Item *modules_find_declaration(Modules *modules, Module **module, const char *name);

/* NULL if it has none. */
const Callable *module_find_callable(const Module *module, CallKind kind, const char *owner,
                                     const char *name);
/* The head's number for a line of one of its modules. */
unsigned module_line(const Module *module, unsigned line);
