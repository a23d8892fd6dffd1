#include "checks/project/managers/manager.h"

const PackageManager manager_pipenv = {
    .programs = STRINGS("pipenv"),
    .source = &source_pypi,
    .launcher = WORDS("pipenv( -\\S+)* run"),
    .manifests = STRINGS("Pipfile"),
    .lockfiles = STRINGS("Pipfile.lock"),
    .registries = REGISTRIES({"Pipfile", "(?m)^url *= *[\"']" URL_GROUP}),
};
