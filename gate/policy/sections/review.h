#pragma once

#include "gate/policy/sections/schema.h"

typedef struct {
    Strings owners;
    guint64 deadline_ms; /* 0: none */
    bool self;
    bool run_forks;
} ReviewSettings;

extern const Section review_section;
