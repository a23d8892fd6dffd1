#pragma once

#include "gate/policy/sections/schema.h"

typedef enum {
    ECOSYSTEM_NPM,
    ECOSYSTEM_PYPI,
    ECOSYSTEM_CARGO,
    ECOSYSTEM_GO,
    ECOSYSTEM_MAVEN,
    ECOSYSTEM_RUBYGEMS,
    ECOSYSTEM_PACKAGIST,
    ECOSYSTEM_NUGET,
    ECOSYSTEM_ACTIONS,
    ECOSYSTEM_COUNT,
} EcosystemId;

typedef struct {
    const char *of[ECOSYSTEM_COUNT];
} RegistrySettings;

typedef struct {
    Strings allow, deny;
} LicenseSettings;

typedef struct {
    const char *api;
    guint64 stale_after_ms;
    Strings private;
    RegistrySettings registries;
    guint64 min_age_ms;
    Strings hosts;
    LicenseSettings licenses;
} DependencySettings;

extern const Section dependencies_section;
