/* What a file takes from other modules. */
#pragma once

#include "checks/syntax/node.h"

#define IMPORT_ALL "*"

/* Bytes of the text, without `end`. */
typedef struct {
    size_t start, end;
} Range;

/* `from a.b import c as d` is {"a.b", "c", "d"}. */
typedef struct {
    char *module; /* as written, without quotes */
    char *name;   /* NULL for the module itself, or IMPORT_ALL */
    char *local;  /* what the file calls it; NULL if it gets no name */
    unsigned line;
    Range statement; /* set only in an outline */
} Import;

/* A GPtrArray that owns its Import. */
GPtrArray *imports_new(void);
/* Takes the strings. An empty `name` or `local` is none, and an empty `module` adds nothing. */
void imports_add(GPtrArray *imports, TSNode node, char *module, char *name, char *local);
/* The same for a `path` whose last part is the name, and the local one too without an `alias`. */
void imports_add_path(GPtrArray *imports, TSNode node, char *path, const char *separator,
                      char *alias);
