/* Joins the reports of `--shard I/N` runs into the one that a single machine would give. */
#pragma once

#include "gate/core/report.h"
#include "gate/policy/policy.h"

/* Fails unless `other` is another shard of the same split of the same change. */
bool shards_check_pair(const Report *one, const Report *other, GError **error);

/* `reports` (of Report) are in the order of their shards. The first becomes the whole, concluded;
 * the others lose their findings to it. */
void shards_join(GPtrArray *reports, const Policy *policy);
