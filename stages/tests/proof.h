/* Proof of a fix: the change's tests fail on the base's code, and pass on its own. */
#pragma once

#include "stages/tests/scenario.h"

/* Queues the change's tests among `selection` for the base's code. NULL if that has been done, or
 * could prove nothing. */
const Trial *proof_queue(Suite *suite, Selection *selection);

/* Raises `test/proven` for what fails in `proof`, which may be NULL, and passes in `head`. */
void proof_judge(const Trial *proof, const Trial *head);
