/* Tests inside a source file: the examples in its documentation, and the items that Rust builds
 * only for tests. */
#pragma once

#include <stdbool.h>

bool inline_tests_apply(const char *path);

/* Each gives `code` with some tests taken from `tests`, another version of the file. The caller
 * frees it; NULL if those do not differ. */

/* Those that belong to one item, if both versions have it. They follow its name through the file.
 */
char *inline_tests_swap_paired(const char *path, const char *code, const char *tests);
/* Those, and all test-only items at the top level. */
char *inline_tests_swap(const char *path, const char *code, const char *tests);
