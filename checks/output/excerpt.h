#pragma once

#include <stdbool.h>

/* The few lines of a failure's text, or of a command's output, that a reader needs: the assertion,
 * the values that differ, or what the compiler said. The caller frees it. */
char *excerpt_of_failure(const char *text);

/* Whether a compiler or linker complains in `text` of some source file or symbol. */
bool output_has_compiler_error(const char *text);
