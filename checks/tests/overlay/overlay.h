/* Splits a change into tests and code, so that one side's tests can run on the other's code. */
#pragma once

#include "checks/check.h"
#include "checks/syntax/renamed.h"
#include "checks/tests/detect/suites.h"

/* `files` are the ChangedFile from the base to the tested commit, without renames. Tests that
 * change sides follow what the source has `renamed`. Puts in `plan`:
 *
 *   old_tests        what turns the tested commit's tests into the base's: each {path, mode} with
 *                    an `id` or a `text`
 *   new_tests        the reverse
 *   mixes            whether anything else differs, and the tests do more than follow it
 *   tests_dropped    whether some of that may leave the runner fewer tests
 *   source_changed   whether some of that is code in the suite's folder and language
 */
void overlay_describe(const FoundSuite *suite, const CheckInput *input, const GPtrArray *files,
                      const Renamed *renamed, json_t *plan);
