/* A formatter's rewrites cannot all be taken one by one. */
#pragma once

#include "gate/git/hunks.h"

/* The `rewrites` that are `wanted` (one bool for each), and those that the code would break
 * without: the other half of a moved line or of a pair of brackets, and the rest of a block whose
 * indentation changes. The caller frees them. */
Hunks *rewrites_complete(const Blob *original, const Blob *formatted, const Hunks *rewrites,
                         const bool *wanted);
