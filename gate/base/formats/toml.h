/* TOML 1.1, read into a jansson tree. Dates and times become null. */
#pragma once

#include "gate/base/formats/json.h"

/* For the parts of one dotted key, and for arrays and inline tables within each other. */
#define TOML_DEPTH_LIMIT 64

/* Parses a document, with or without a byte order mark. A table's members come sorted by key.
 * Errors give path and line. The caller bounds the blob's size. */
json_t *toml_parse(const Blob *blob, GError **error);

/* The same, and maps each value's address to its line in `lines`, a direct hash table. */
json_t *toml_parse_with_lines(const Blob *blob, GHashTable *lines, GError **error);
