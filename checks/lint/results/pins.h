/* The versions of a linter that a commit asks for. */
#pragma once

#include "checks/check.h"

typedef struct {
    char *version; /* as it is written: "v2.7", ">=8,<9" */
    char *path;
    bool is_range;
} Pin;

/* A GPtrArray that owns its pins. */
typedef GPtrArray Pins;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pins, g_ptr_array_unref)

/* Those in `dir`, which is "" or has a last slash, above it, and in the CI. The nearest is first.
 * A file that cannot be read has none. */
Pins *pins_find(View *view, const ObjectId *commit, const char *linter, const char *dir);

/* A pin that rules `version` out, or NULL. A project may pin a tool in several places, and then
 * one that has the same major and minor version is enough. Ranges count only if all are ranges.
 * A NULL version is unknown, and meets any range but no exact pin. */
const Pin *pins_against(const Pins *pins, const char *version);
