#pragma once

#include "gate/core/vocabulary.h"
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
    ECOSYSTEM_SWIFT,
    ECOSYSTEM_PUB,
    ECOSYSTEM_HEX,
    ECOSYSTEM_CONAN,
    ECOSYSTEM_COCOAPODS,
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
    Action development_only, no_fix; /* the most that such a vulnerability does */
} DependencySettings;

extern const Section dependencies_section;
