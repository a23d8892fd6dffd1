/* The comments on or just above a hit that suppress a checker's finding. */
#pragma once

#include "checks/risky/comparison.h"

typedef struct {
    const char *name; /* "gate:allow", "nosec"; NULL if there is none */
    unsigned line;
    bool is_ours;  /* a `gate:allow` with its reason */
    bool is_added; /* by the change, or turned by it to other code */
} HitSuppression;

/* The comment that covers a hit on the head; ours, if there are several. */
HitSuppression hit_find_suppression(const FileComparison *comparison, const Hit *hit);
