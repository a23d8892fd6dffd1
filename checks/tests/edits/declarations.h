/* The tests that a file's text declares, found by their first line and their indentation. */
#pragma once

#include "gate/base/text.h"

typedef struct {
    char *name;
    unsigned line;
    char *text;       /* with the decorators or attributes above it */
    const char *body; /* within `text`: what follows the name */
} Declaration;

/* A GPtrArray that owns its Declaration. `text` may be NULL. */
GPtrArray *declarations_find(const char *path, const char *text);

/* Whether a runner's name for a test, such as "Cart::test_total[2]", is of the declared test. */
bool declaration_is_named(const char *declared, const char *reported);

/* Whether nothing in the test, or in a function of `file` that it calls, could fail it on purpose.
 */
bool declaration_checks_nothing(const Declaration *test, const char *file);

/* How often the test sleeps or asks to be retried. */
unsigned declaration_count_waits(const Declaration *test);
