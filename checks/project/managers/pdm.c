#include "checks/project/managers/manager.h"

const PackageManager manager_pdm = {
    .programs = STRINGS("pdm"),
    .source = &source_pypi,
    .launcher = WORDS("pdm( -\\S+)* run"),
    .lockfiles = STRINGS("pdm.lock"),
    .registries = REGISTRIES(PYPROJECT_REGISTRIES),
};
