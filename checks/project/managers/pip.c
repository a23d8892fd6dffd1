#include "checks/project/managers/manager.h"

#define VENV_INSTALL "python3 -m venv .venv && .venv/bin/pip install"

const PackageSource source_pypi = {
    .installed = STRINGS(".venv", "venv", "*.egg-info", "src/*.egg-info", "*.dist-info"),
    .program_folders = STRINGS(".venv/bin", "venv/bin"),
    .hosts = STRINGS("pypi.org", "files.pythonhosted.org"),
    .ask_registry = STRINGS("python3", "-E", "-m", "pip", "config", "get", "global.index-url"),
    .variables = STRINGS("PIP_INDEX_URL", "UV_DEFAULT_INDEX"),
    .settings = STRINGS("pip.conf", "pip.ini", "uv.toml", "*condarc", "conda-meta",
                        "etc/conda/activate.d/env_vars.sh", "bin/[aA]ctivate.*", "bin/p*activate",
                        "src/*/.git"),
    .records = STRINGS("lib/*/site-packages/*.dist-info/direct_url.json"),
};

const PackageManager manager_pip = {
    .programs = STRINGS("pip", "pip3"),
    .source = &source_pypi,
    .launcher = WORDS("pipx run"),
    .manifests = STRINGS("pyproject.toml", "setup.py", "requirements.txt"),
    .lockfiles = STRINGS("requirements*.txt"),
    .other_files = STRINGS("setup.cfg"),
    .installs = INSTALLS({"requirements.txt", VENV_INSTALL " -r requirements.txt pytest"},
                         {"pyproject.toml", VENV_INSTALL " -e . pytest"}),
    .caches = CACHES(
        {".local/lib", "PYTHONUSERBASE", "lib", .settings = STRINGS("node_modules/npm/npmrc")}),
};
