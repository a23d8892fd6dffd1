/* Several checks look at the same versions of a file, which need to be parsed only once. */
#pragma once

#include "checks/syntax/outline.h"

/* The outline of `text` in the language of `path`; NULL is read as an empty text. The caller
 * releases it. Thread-safe. */
Outline *outline_cached(const char *path, const char *text);

/* False if the text surely has no test or example, which is told without parsing it. */
bool outline_may_have_tests(const char *path, const char *text);
