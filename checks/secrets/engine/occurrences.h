/* The credentials in one file or commit message. */
#pragma once

#include "checks/secrets/engine/scanner.h"

typedef struct {
    SecretMatch match;
    unsigned line;
    const char *suppression; /* the name of the comment that covers it, or NULL; static */
} Occurrence;

/* A GPtrArray that owns its occurrences. */
typedef GPtrArray Occurrences;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Occurrences, g_ptr_array_unref)
Occurrences *occurrences_new(void);

/* Fails if some of the blob could not be searched; what was found is still appended. */
bool occurrences_collect(const SecretScanner *scanner, const Blob *blob, Occurrences *occurrences,
                         GError **error);

/* Whether a blob's occurrences depend on its being at this path. */
bool occurrences_depend_on_path(const char *path);

/* Whether `left` says more about a leak than `right` does. */
bool occurrence_is_more_severe(const Occurrence *left, const Occurrence *right);
