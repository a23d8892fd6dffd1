/* Files that hold both tests and code: Rust sources, Makefiles, pyproject.toml and the like. */
#pragma once

#include <stdbool.h>

bool splice_applies(const char *path);

/* `code` with the lines about testing taken from `tests`, another version of the file. The caller
 * frees it; NULL if the versions do not differ in those lines. */
char *splice_tests(const char *path, const char *code, const char *tests);
