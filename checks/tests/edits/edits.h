/* What a change does to the text of its tests. */
#pragma once

#include "checks/check.h"

/* Raises `test/no-assertion`, `test/timing` and `test/unread`, and returns two arrays:
 *   present  the tests of the changed files: {path, name, line, touched, diff}
 *   gone     those that the base had: {path, name, successor, words_remain}, where `successor`
 * names a test much like it, and `words_remain` says that its calls and values are still in its
 * file */
json_t *edits_describe(const CheckInput *input, FindingList *findings);
