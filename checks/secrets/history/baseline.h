#pragma once

#include "checks/secrets/history/additions.h"
#include "checks/secrets/history/leaks.h"

/* Drops the leaks whose values the base already has, wherever it has them. It reads no more than
 * it must: nothing if there are no leaks, and the whole base only if one is in no changed file. */
bool baseline_drop_known(Leaks *leaks, BlobCache *cache, const GPtrArray *additions,
                         const Change *change, GError **error);
