/* Green that was had by giving up tests, or what they check. */
#pragma once

#include "stages/tests/scenario.h"

/* Queues the base's tests, helpers and settings for the new code. NULL if they have not changed. */
const Trial *losses_queue(Suite *suite);

/* Raises `test/weakened` and `test/removed`. `old` is what losses_queue gave. */
bool losses_judge(const Trial *old, const Trial *head, GError **error);
