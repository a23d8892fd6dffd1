/* What a test stage says about itself. Its `details` are
 *   tests, failed, skipped   counts over all suites, where `tests` passed or failed
 *   already_failing          how many of the failures the base has too
 *   flaky                    how many of them passed on a retry
 *   idle                     the names of the suites that the change does not concern
 *   suites                   for each: name, dir, runner, the same counts, and where they apply
 *                            `chosen` ({file, reason}) and what the analyses add
 *   proof                    a sentence, if a test proves the change
 *   nothing_lost             whether a run of the base shows that no test was removed, skipped or
 *                            weakened
 *   edits_harmless           whether a run of the old tests shows that the edits did none of that
 */
#pragma once

#include "gate/core/stage_result.h"

#define SUMMARY_COUNTS "tests", "failed", "skipped", "already_failing", "flaky"

/* `suites` are Suite, after the stage's step. */
void summary_write(const GPtrArray *suites, StageResult *result);

/* Derives the counts over all suites, `reason`, `brief` and `remark` from `details`. */
void summary_word(StageResult *result);
