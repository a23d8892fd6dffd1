/* Where an import of Python, JavaScript or Go leads, and which names are there. */
#pragma once

#include "checks/change/names/codebase.h"

typedef enum {
    MODULE_UNKNOWN, /* standard, or beyond what the tree tells */
    MODULE_FOUND,
    MODULE_LOST,    /* the change deletes or moves it */
    MODULE_MISSING, /* it would be the project's own */
    MODULE_FOREIGN,
} ModuleKind;

typedef struct {
    ModuleKind kind;
    /* Its file, or for Go its folder. If it is missing, where it would be, without an extension.
     * If it is foreign, the name of its package. */
    char *path;
} Module;

typedef enum { ANSWER_UNSURE, ANSWER_YES, ANSWER_NO } Answer;

/* What `name`, imported in the file at `path`, stands for. Borrowed. */
const Module *module_find(Codebase *codebase, const char *path, const char *name);
/* The module whose members the local name of an import has, or NULL if that is no found or lost
 * module. */
const Module *module_bound_by(Codebase *codebase, const Source *source, const Import *import);
/* The same for the `a` of `a.b`, or the `a.b` of `a.b.c`, given the last leaf. */
const Module *module_of_member(Codebase *codebase, const Source *source, const Leaf *member);

/* Whether the module at `path` has a name, be it through a star import. */
Answer module_provides(Codebase *codebase, const char *path, const char *name);
/* Whether the star imports of a file bring in a name. */
Answer module_stars_provide(Codebase *codebase, const Source *source, const char *name);
/* The module that a file is or, in Go, belongs to. The caller frees it. */
char *module_of_file(const char *path);

/* Whether there is surely no such file, not even behind a link or in a submodule. */
bool module_file_is_missing(Codebase *codebase, const char *path);

/* Each language's part of module_find. */
Module module_find_python(Codebase *codebase, const char *folder, const char *name);
Module module_find_script(Codebase *codebase, const char *folder, const char *name);
Module module_find_go(Codebase *codebase, const char *folder, const char *name);
