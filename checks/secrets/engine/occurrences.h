/* The credentials in one file or commit message. */
#pragma once

#include "checks/secrets/engine/scanner.h"

typedef struct {
    Match match;
    unsigned line;
    const char *mark; /* the name of the inline mark that covers it, or NULL; static */
} Occurrence;

/* A GPtrArray that owns its sightings. */
typedef GPtrArray Occurrences;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Occurrences, g_ptr_array_unref)
Occurrences *occurrences_new(void);

/* Fails if some of the blob could not be searched; what was found is still appended. */
bool occurrences_collect(const Scanner *scanner, const Blob *blob, Occurrences *occurrences,
                         GError **error);

/* Whether a blob's sightings depend on its being at this path. */
bool occurrences_depend_on_path(const char *path);

/* Whether `left` says more about a leak than `right` does. */
bool occurrence_is_more_severe(const Occurrence *left, const Occurrence *right);
