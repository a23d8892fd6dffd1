#include "checks/project/managers/manager.h"

const PackageManager manager_pnpm = {
    .programs = STRINGS("pnpm"),
    .source = &source_npm,
    .launcher = WORDS("pnpm"),
    .runs_scripts = true,
    .lockfiles = STRINGS("pnpm-lock.yaml"),
    .other_files = STRINGS("pnpm-workspace.yaml"),
    .registries = REGISTRIES(NPMRC_REGISTRIES),
    /* `.tools` has the versions that `packageManager` pins. */
    .caches = CACHES({".local/share/pnpm/.tools", "PNPM_HOME", ".tools"},
                     {PNPM_STORE, "PNPM_HOME", "store", .only_installing_reads = true}),
};
