#include "checks/project/managers/manager.h"

const PackageManager manager_yarn = {
    .programs = STRINGS("yarn"),
    .source = &source_npm,
    .launcher = WORDS("yarn"),
    .runs_scripts = true,
    .lockfiles = STRINGS("yarn.lock"),
    .registries = REGISTRIES(
        NPMRC_REGISTRIES, {".yarnrc", "(?m)^registry \"?" URL_GROUP, REGISTRY_INSTEAD},
        {".yarnrc", "(?m)^\"(?<scope>@[^:\\s]+):registry\" \"?" URL_GROUP},
        {".yarnrc.yml", YARNRC_REGISTRY, REGISTRY_INSTEAD}, {".yarnrc.yml", YARNRC_SCOPE},
        {".yarnrc.yml", "(?m)^ +npmRegistryServer: *[\"']?" URL_GROUP, REGISTRY_ON_REQUEST}),
    .caches = CACHES({".cache/yarn", "YARN_CACHE_FOLDER", .only_installing_reads = true}),
};
