/* What renamed_detect.c finds and renamed_follow.c uses. */
#pragma once

#include "checks/syntax/renamed.h"
#include "gate/base/list.h"

/* What one side's names are on the other. Each map leads from a name to a set of words. */
typedef struct {
    GTree *symbols;    /* of a module or a declaration, to its new names */
    GTree *parameters; /* the same; too short and common to be replaced everywhere */
    /* From the name of something that moves, to the parts of the paths that it leaves and takes. */
    GTree *left, *taken;
} NameMaps;

struct Renamed {
    NameMaps maps[RENAMED_BACKWARDS + 1];
};

/* `from` with the import statements of `to`, where they only follow a move. The caller frees it. */
char *renamed_regroup_imports(const NameMaps *maps, const char *from, const char *to);
