/* The top-level items of a Rust source that are built only for its tests. */
#pragma once

/* Their text, which the caller frees. */
char *rust_items_of_tests(const char *text);

/* `code` with those of `tests`, another version of the file, in place of its own. The caller frees
 * it; NULL if they are the same. */
char *rust_items_swap(const char *code, const char *tests);
