#include "checks/project/managers/manager.h"

const PackageManager manager_pnpm = {
    .programs = STRINGS("pnpm"),
    .source = &source_npm,
    .launcher = WORDS("pnpm"),
    .runs_scripts = true,
    .lockfiles = STRINGS("pnpm-lock.yaml"),
    .other_files = STRINGS("pnpm-workspace.yaml"),
    .installs = INSTALLS({"pnpm-lock.yaml", "pnpm install --frozen-lockfile", true}),
};
