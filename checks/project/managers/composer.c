#include "checks/project/managers/manager.h"

const PackageManager manager_composer = {
    .programs = STRINGS("composer"),
    .source = &(PackageSource){.installed = STRINGS("vendor"),
                               .settings = STRINGS("*/*/.git"),
                               .records = STRINGS("composer/installed.json")},
    .manifests = STRINGS("composer.json"),
    .lockfiles = STRINGS("composer.lock"),
};
