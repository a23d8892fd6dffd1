/* The credentials in one file or commit message. */
#pragma once

#include "checks/secrets/engine/scanner.h"

typedef struct {
    Match match;
    unsigned line;
    const char *mark; /* the name of the inline mark that covers it, or NULL; static */
} Sighting;

/* A GPtrArray that owns its sightings. */
typedef GPtrArray Sightings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sightings, g_ptr_array_unref)
Sightings *sightings_new(void);

/* Fails if some of the blob could not be searched; what was found is still appended. */
bool sightings_collect(const Scanner *scanner, const Blob *blob, Sightings *sightings,
                       GError **error);

/* Whether a blob's sightings depend on its being at this path. */
bool sightings_depend_on_path(const char *path);

/* Whether `left` says more about a leak than `right` does. */
bool sighting_is_graver(const Sighting *left, const Sighting *right);
