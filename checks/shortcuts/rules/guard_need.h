/* Whether a check that is gone had something to protect. */
#pragma once

#include "checks/shortcuts/model/conditions.h"
#include "checks/shortcuts/model/sources.h"

#define ABOUT_TYPES                                                                                \
    "\\b(isinstance|typeof|instanceof|hasattr|callable|None|null|nil|NULL|undefined)\\b|"          \
    "isinstance|typeof|is_a\\?|^(!|not )\\w+$"

/* One function on both sides. */
typedef struct {
    const Source *source;
    const Function *old, *now;
    GPtrArray *lost, *gained; /* the Condition that have no equal on the other side */
} Pair;

bool guard_is_needed(const Pair *pair, const Condition *guard);
