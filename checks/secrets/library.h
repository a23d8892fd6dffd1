/* The blobs that a check has asked about. Each is read and searched once, on all cores. */
#pragma once

#include "checks/secrets/sightings.h"
#include "gate/git/view.h"

/* Above the 100 MB that GitHub accepts. */
#define SECRETS_BLOB_LIMIT (128 * MIB)

typedef struct {
    TreeFile file; /* under the first path that it was asked for by */
    size_t size;
    Sightings *sightings; /* NULL if there are none */
    GError *problem;      /* why not all of it was searched, or NULL */
} BlobScan;

typedef struct Library Library;
Library *library_new(View *view, const Scanner *scanner);
void library_free(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

/* The file's scan, borrowed. It is filled in by the next library_scan, unless an earlier one has
 * done so. An absent file or a submodule has an empty scan. */
const BlobScan *library_request(Library *library, const TreeFile *file);
void library_scan(Library *library);

/* Every BlobScan, in the order of the requests. */
const GPtrArray *library_scans(const Library *library);
View *library_view(const Library *library);
