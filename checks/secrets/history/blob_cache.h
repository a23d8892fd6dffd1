/* The blobs that a check has asked about. Each is read and searched once, on all cores. */
#pragma once

#include "checks/secrets/engine/occurrences.h"
#include "gate/git/view.h"

/* Above the 100 MB that GitHub accepts. */
#define SECRETS_BLOB_LIMIT (128 * MIB)

typedef struct {
    TreeFile file; /* under the first path that it was asked for by */
    size_t size;
    Occurrences *occurrences; /* NULL if there are none */
    GError *problem;          /* why not all of it was searched, or NULL */
} BlobScan;

typedef struct BlobCache BlobCache;
BlobCache *blob_cache_new(View *view, const SecretScanner *scanner);
void blob_cache_free(BlobCache *cache);

/* The file's scan, borrowed. It is filled in by the next blob_cache_scan, unless an earlier one has
 * done so. An absent file or a submodule has an empty scan. */
const BlobScan *blob_cache_request(BlobCache *cache, const TreeFile *file);
void blob_cache_scan(BlobCache *cache);

/* Every BlobScan, in the order of the requests. */
const GPtrArray *blob_cache_scans(const BlobCache *cache);
View *blob_cache_view(const BlobCache *cache);
