/* Test files that only follow their code to another folder. */
#pragma once

#include "checks/tests/detect/suites.h"

/* How many of the suite's files the change renames without an edit, between the same two folders as
 * one of its sources. */
size_t moved_tests_count(const FoundSuite *suite, const Change *change);
