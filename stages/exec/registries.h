/* What `setup` may reach, and how its package managers find the caller's registries. */
#pragma once

#include "stages/engine/run.h"

typedef struct {
    GStrv hosts; /* the policy's; by default the base's lockfiles' and the caller's registries */
    GStrv ports; /* the policy's, and those of registries on the host's loopback */
    GStrv env;   /* the registries' URLs, without passwords */
} Registries;

/* `installs` are the PlannedInstall that it makes. */
Registries *registries_find(Run *run, const GPtrArray *installs, GError **error);
void registries_free(Registries *registries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registries, registries_free)
