/* What the text of a declared test says. `file` is the text that its outline was read from. */
#pragma once

#include "checks/syntax/outline.h"

/* All of the test, attributes included, and what follows its name. The caller frees them. */
char *declaration_text(const Item *test, const char *file);
char *declaration_body(const Item *test, const char *file);

/* Whether a runner's name for a test, such as "Cart::test_total[2]", is of the declared test. */
bool declaration_is_named(const char *declared, const char *reported);

/* Whether nothing in the test, or in a function of its file that it calls, could fail it. */
bool declaration_checks_nothing(const Item *test, const Outline *outline, const char *file);

/* How often the test sleeps or asks to be retried. */
unsigned declaration_count_waits(const char *text);
