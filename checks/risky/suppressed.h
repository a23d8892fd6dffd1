/* The comments on or just above a hit that ask a checker to look away. */
#pragma once

#include "checks/risky/comparison.h"

typedef struct {
    const char *name; /* "gate:allow", "nosec"; NULL if there is no mark */
    unsigned line;
    bool is_ours;  /* a `gate:allow` with its reason */
    bool is_added; /* by the change, or turned by it to other code */
} Mark;

/* The mark that covers a hit on the head; ours, if there are several. */
Mark mark_of_hit(const Comparison *comparison, const Hit *hit);
