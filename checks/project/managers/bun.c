#include "checks/project/managers/manager.h"

const PackageManager manager_bun = {
    .programs = STRINGS("bun"),
    .source = &source_npm,
    .launcher = WORDS("bunx"),
    .lockfiles = STRINGS("bun.lock"),
    .installs = INSTALLS({"bun.lock", "bun install --frozen-lockfile", true}),
};
