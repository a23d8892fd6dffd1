#include "gate/policy/sections/dependencies.h"

#define REGISTRY(key, id, help)                                                                    \
    {                                                                                              \
        key, FIELD_TEXT, offsetof(RegistrySettings, of[id]), help, .check = schema_check_url       \
    }
static const Field registry_fields[] = {
    REGISTRY("npm", ECOSYSTEM_NPM, "The URL of an npm registry."),
    REGISTRY("pypi", ECOSYSTEM_PYPI, "The URL of a simple index, as pip takes it."),
    REGISTRY("cargo", ECOSYSTEM_CARGO, "The URL of a sparse index of crates."),
    REGISTRY("go", ECOSYSTEM_GO, "The URL of a Go module proxy."),
    REGISTRY("maven", ECOSYSTEM_MAVEN, "The URL of a Maven repository."),
    REGISTRY("rubygems", ECOSYSTEM_RUBYGEMS, "The URL of a gem server."),
    REGISTRY("packagist", ECOSYSTEM_PACKAGIST, "The URL of a Composer repository."),
    REGISTRY("nuget", ECOSYSTEM_NUGET,
             "The service index or package base address of a NuGet feed."),
    REGISTRY("pub", ECOSYSTEM_PUB, "The URL of a Dart package repository."),
    REGISTRY("hex", ECOSYSTEM_HEX, "The URL of a Hex repository."),
    {NULL},
};
static const Section registries_section = {sizeof(RegistrySettings), registry_fields};

static const Field license_fields[] = {
    {"allow", FIELD_TEXTS, offsetof(LicenseSettings, allow),
     "SPDX ids, globs of them or expressions; any other licence raises `dependency/license`."},
    {"deny", FIELD_TEXTS, offsetof(LicenseSettings, deny),
     "SPDX ids, globs of them or expressions that raise `dependency/license`."},
    {NULL},
};
static const Section licenses_section = {sizeof(LicenseSettings), license_fields};

#define AT(member) offsetof(DependencySettings, member)
static const Field fields[] = {
    {"api", FIELD_TEXT, AT(api), "The URL of the OSV API, asked when there is no index.",
     "https://api.osv.dev", .check = schema_check_url},
    {"stale-after", FIELD_DURATION, AT(stale_after_ms),
     "An advisory index older than this is reported as stale.", "7d"},
    {"private", FIELD_TEXTS, AT(private),
     "Globs of package names that are never sent to the API or to a registry."},
    {"registries", FIELD_SECTION, AT(registries),
     "Where to ask about a new package, in place of the base's and the caller's registries.",
     .section = &registries_section},
    {"min-age", FIELD_DURATION, AT(min_age_ms),
     "A package first published more recently than this raises `dependency/unknown`.", "7d"},
    {"hosts", FIELD_TEXTS, AT(hosts),
     "Globs of hosts that packages may come from, besides those that the base uses."},
    {"licenses", FIELD_SECTION, AT(licenses), "The licences that new packages may have.",
     .section = &licenses_section},
    {"development-only", FIELD_CHOICE, AT(development_only),
     "The most that `dependency/vulnerable` does if only development needs the package.", "block",
     .choices = STRINGS("block", "review", "note")},
    {"no-fix", FIELD_CHOICE, AT(no_fix),
     "The most that `dependency/vulnerable` does if no version is known to fix it.", "block",
     .choices = STRINGS("block", "review", "note")},
    {NULL},
};
const Section dependencies_section = {sizeof(DependencySettings), fields};
