/* The `${{ ... }}` of workflows. */
#pragma once

#include "gate/base/text.h"

/* Finds the next expression, with its braces, from `*at` on, and moves past it. */
bool expression_next(const char **at, Blob *expression);

/* The terms whose text can end up in the expression's value, written as "github.event.x". A term
 * that only decides between others is left out. The caller frees it. */
char *expression_sources(const Blob *expression);
