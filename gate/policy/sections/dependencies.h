#pragma once

#include "gate/policy/schema.h"

typedef struct {
    const char *api;
} DependencySettings;

extern const Section dependencies_section;
