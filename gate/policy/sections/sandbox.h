#pragma once

#include "gate/core/sandbox_settings.h"
#include "gate/policy/sections/schema.h"

typedef struct {
    const char *run;
    Strings network; /* NULL: the registries that the base and the caller already use */
    SandboxSettings sandbox;
} SetupCommand;

extern const Section sandbox_section, setup_section;
