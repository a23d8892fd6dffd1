#pragma once

#include "stages/tests/scenario.h"

/* Whether a run's silence about a test can be believed. */
bool completeness_is_sure(const Trial *trial);

/* Raises `test/no-report` or `gate/incomplete` if a run on the head has no results, or has only
 * some. Call it after failures_judge. */
bool completeness_judge(const Trial *head, GError **error);

/* Raises `gate/incomplete` if a run of the whole share came to its end, and yet skipped every test
 * or kept the rest of the command from counting. Call it last. */
void completeness_judge_gaps(const Trial *head);
