/* Tests that belong to one item of a source file: the examples in its documentation, or a test
 * module inside a Rust module. They are known by the item's name, wherever it moves in the file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool inline_tests_apply(const char *path);

/* How many the text has. It may be NULL. */
size_t inline_tests_count(const char *path, const char *text);

/* `code` with those passages taken from `tests` that both versions of the file have. The caller
 * frees it; NULL if they do not differ. */
char *inline_tests_swap(const char *path, const char *code, const char *tests);
