#include "checks/project/managers/manager.h"

const PackageManager manager_poetry = {
    .programs = STRINGS("poetry"),
    .source = &source_pypi,
    .launcher = WORDS("poetry( -\\S+)* run"),
    .lockfiles = STRINGS("poetry.lock"),
    .registries = REGISTRIES(PYPROJECT_REGISTRIES),
};
