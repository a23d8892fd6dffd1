#pragma once

#include "gate/base/blob.h"

/* Each target defines this. `input` is followed by a NUL, as a loaded blob is. */
void fuzz_one(const Blob *input);
