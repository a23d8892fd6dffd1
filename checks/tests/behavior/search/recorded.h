/* The calls that the tests have made. */
#pragma once

#include "checks/check.h"

/* A list of {input, is_pinned}, which the caller owns. `is_pinned` if a changed test makes the
 * call. No text in it is one that the scrubber would take for a secret where the tests have it. */
json_t *recorded_read(const CheckInput *input);
