#include "checks/project/managers/manager.h"

const PackageManager manager_yarn = {
    .programs = STRINGS("yarn"),
    .source = &source_npm,
    .launcher = WORDS("yarn"),
    .runs_scripts = true,
    .lockfiles = STRINGS("yarn.lock"),
    .installs = INSTALLS({"yarn.lock", "yarn install --frozen-lockfile", true}),
};
