#include "checks/project/managers/manager.h"

const PackageManager manager_bun = {
    .programs = STRINGS("bun"),
    .source = &source_npm,
    .launcher = WORDS("bunx"),
    .lockfiles = STRINGS("bun.lock"),
    .registries = REGISTRIES(
        NPMRC_REGISTRIES, {"bunfig.toml", "(?m)^registry *=[^\\n]*?" URL_GROUP, REGISTRY_INSTEAD}),
    .caches =
        CACHES({".bun/install/cache", "BUN_INSTALL_CACHE_DIR", .only_installing_reads = true}),
};
