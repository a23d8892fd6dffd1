/* What commits bring that none of their parents has. */
#pragma once

#include "checks/secrets/history/blob_cache.h"
#include "gate/git/commit.h"

typedef struct {
    ObjectId commit;
    ChangedFile *file;    /* against the first parent */
    const BlobScan *scan; /* of the file's new content */
} Addition;

/* A GPtrArray that owns its Addition. */
GPtrArray *additions_new(void);

/* Appends the commit's additions, and requests their content from the cache. */
bool additions_of_commit(GPtrArray *additions, BlobCache *cache, const Commit *commit,
                         GError **error);
