/* The reasons not to trust a comparison with the base. Each function that finds one makes the
 * inquest's blame unknown, and says why and what to do. */
#pragma once

#include "stages/tests/classify.h"

/* For a failure in `trial` that the base does not have. */
void doubt_change(Inquest *inquest, const Trial *trial);
/* For one that the base has too: that must not become a hiding place. */
void doubt_base(Inquest *inquest, const Trial *trial);
/* `base` is the whole suite, most of which fails. */
void doubt_failing_suite(Inquest *inquest, const Trial *base);
