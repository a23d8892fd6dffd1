#include "checks/project/managers/manager.h"

const PackageManager manager_uv = {
    .programs = STRINGS("uv"),
    .source = &source_pypi,
    .launcher = WORDS("uvx|uv( -\\S+)* run"),
    .lockfiles = STRINGS("uv.lock"),
    /* Where it gets a Python that the machine lacks. */
    .hosts = STRINGS("releases.astral.sh"),
    .registries = REGISTRIES(PYPROJECT_REGISTRIES, {"uv.toml", "url *= *[\"']" URL_GROUP}),
    .caches = CACHES({".local/share/uv/python", "UV_PYTHON_INSTALL_DIR"},
                     {".cache/uv", "UV_CACHE_DIR", .only_installing_reads = true,
                      .settings = STRINGS("git-v*", "credentials")}),
};
