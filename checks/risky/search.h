/* Regular expressions that stand in tables, where `REGEX` has no slot to keep them in. */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"

/* `pattern` is a string constant, and is compiled on its first use. A search that PCRE2 gives up
 * counts as a match, so that input cannot hide behind a limit. Thread-safe. */
bool search_bytes(const char *pattern, const char *bytes, size_t size);
/* False for a NULL text. */
bool search_text(const char *pattern, const char *text);
bool search_blob(const char *pattern, const Blob *blob);
