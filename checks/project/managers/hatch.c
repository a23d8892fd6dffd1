#include "checks/project/managers/manager.h"

const PackageManager manager_hatch = {
    .programs = STRINGS("hatch"),
    .source = &source_pypi,
    .launcher = WORDS("hatch( -\\S+)* run"),
};
