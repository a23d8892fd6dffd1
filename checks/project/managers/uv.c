#include "checks/project/managers/manager.h"

const PackageManager manager_uv = {
    .programs = STRINGS("uv"),
    .source = &source_pypi,
    .launcher = WORDS("uvx|uv( -\\S+)* run"),
    .lockfiles = STRINGS("uv.lock"),
    .installs = INSTALLS({"uv.lock", "uv sync --locked", true}),
};
