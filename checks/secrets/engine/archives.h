/* The files inside zip and gzip archives. */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"

/* Appends a Blob for each, and nothing if `blob` is no archive. What is damaged or encrypted is
 * left out. Fails once they take more than is left of `*budget`. */
bool archive_unpack(const Blob *blob, size_t *budget, GPtrArray *members, GError **error);
