#pragma once

#include <stdbool.h>

#include "gate/base/blob.h"

/* The few lines of a failure's text, or of a command's output, that a reader needs: the assertion,
 * the values that differ, or what the compiler said. The caller frees it. */
char *excerpt_of_failure(const char *text);

/* The last `size` bytes of a log, as text. If a test failed only before them, as many again from
 * there come first. The caller frees it. */
char *output_shorten(const Blob *log, size_t size);

/* Whether a compiler or linker complains in `text` of some source file or symbol. */
bool output_has_compiler_error(const char *text);
