/* Findings about tests. */
#pragma once

#include "stages/tests/run/suite.h"

/* "fails", or what else fits a case that stands for a unit. */
const char *test_failure_verb(const TestCase *test);

/* "new and ", "edited and " or "", for a test of the head that is `on_base` there. */
const char *test_describe_change(const Suite *suite, const TestCase *test, const TestCase *on_base);

/* Adds a finding whose message is the test's title and then `format`. It has the test's id, place
 * and reproduction, and the excerpt of its failure. Past a limit for the rule there is one finding
 * that counts the rest, and the result is NULL. `summary` is for the finding's `cause`. */
Finding *test_finding_add(Suite *suite, const char *rule, Severity severity, const TestCase *test,
                          const char *summary, const char *format, ...) G_GNUC_PRINTF(6, 7);

/* Scrubs and clips. */
void test_finding_set_excerpt(const Suite *suite, Finding *finding, const char *text);
