#pragma once

#include "gate/core/sandbox_settings.h"
#include "gate/policy/sections/schema.h"

typedef enum { INSTALL_UNLESS_RUN, INSTALL_ALWAYS, INSTALL_NEVER } InstallMode;

typedef struct {
    InstallMode install;
    const char *run; /* or NULL */
    Strings network; /* NULL: the registries that the base and the caller already use */
    SandboxSettings sandbox;
} SetupCommand;

static inline bool setup_installs_by_itself(const SetupCommand *setup)
{
    return setup->install == INSTALL_ALWAYS ||
           (setup->install == INSTALL_UNLESS_RUN && setup->run == NULL);
}

extern const Section sandbox_section, setup_section;
