/* What a file is for, judged by its path alone. */
#pragma once

#include "gate/core/change.h"
#include "gate/core/file_account.h"
#include "gate/policy/policy.h"

/* A test, or a helper or data of the tests: by convention, or by a suite's `files` or `support`. */
bool path_is_test(const Policy *policy, const char *path);
/* The same by convention alone. */
bool path_is_test_by_convention(const char *path);
/* The same by any custom at all, such as `t/` or `integration-tests/`. Good enough to lower a
 * doubt, and not to leave a file unchecked. */
bool path_resembles_test(const char *path);

/* Named or placed as a file that a runner loads, and not as a helper or data. A runner that has a
 * rule of its own goes by that. */
bool path_holds_tests(const char *path);
/* In a folder of test data. What is there, even code and settings, is not the project's own. */
bool path_is_fixture(const char *path);
/* Helpers and data that are named as the tests', though they may live outside their folders. */
bool path_is_test_support(const char *path);

/* A program's text, by its extension. */
bool path_is_code(const char *path);
/* Prose, pictures and the forge's own files: changing one is not changing the code. */
bool path_is_prose(const char *path);
/* Prose or an asset outside the tests' data, which no test is likely to depend on. */
bool path_is_inert(const char *path);
/* Code is here any program, in whatever language; what is no other kind is data. */
FileKind file_kind_of(const TreeFile *file);
/* A manual's pages, and examples. */
bool path_is_documentation(const char *path);
/* In a folder of others' code. */
bool path_is_vendored(const char *path);
/* In a folder of examples, benchmarks, documentation or others' code, which a project's own checks
 * usually leave out. */
bool path_is_peripheral(const char *path);
