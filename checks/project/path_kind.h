/* Which files belong to a project's tests, judged by path alone. */
#pragma once

#include "gate/policy/policy.h"

/* A test, or a helper or data of the tests: by convention, or by a suite's `files` or `support`. */
bool path_is_test(const Policy *policy, const char *path);

/* The same by convention alone. */
bool path_is_test_by_convention(const char *path);

/* Helpers and data that are named as the tests', though they live outside their folders. */
bool path_is_support(const char *path);

/* Prose, pictures and the forge's own files: changing one is not changing the code. */
bool path_is_prose(const char *path);

/* A program's text, in a language that gate knows by its extension. */
bool path_is_code(const char *path);

/* In a folder of examples, benchmarks, documentation or others' code, which a project's own checks
 * usually leave out. */
bool path_is_aside(const char *path);
