#include "checks/project/managers/manager.h"

const PackageSource source_pypi = {
    .installed = STRINGS(".venv", "venv", "*.egg-info", "src/*.egg-info", "*.dist-info"),
    .program_folders = STRINGS(".venv/bin", "venv/bin"),
    .hosts = STRINGS("pypi.org", "files.pythonhosted.org"),
    /* `config get` sees only the user's file. */
    .ask_registry = STRINGS("python3", "-E", "-m", "pip", "config", "list"),
    .in_answer = "(?sm).*^(?:global|install)\\.index-url='([^']+)",
    .variables = STRINGS("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PDM_PYPI_URL"),
    .settings = STRINGS("pip.conf", "pip.ini", "uv.toml", "*condarc", "conda-meta",
                        "etc/conda/activate.d/env_vars.sh", "bin/[aA]ctivate.*", "bin/p*activate",
                        "src/*/.git"),
    .records = STRINGS("lib/*/site-packages/*.dist-info/direct_url.json"),
    .code = STRINGS("a.py"),
    .tools = STRINGS("pytest", "coverage", "ruff", "flake8", "pylint", "mypy", "bandit"),
    .install_tools = "add_python_tools",
    .failures = STRINGS("(?:No matching distribution found for|Failed building wheel for|"
                        "Failed to (?:build|download)|candidates for|Cannot install) `?([\\w.-]+)",
                        "Because (?:there is no version of )?([\\w.-]+)\\S*\\s+(?:was\\s+not\\s+"
                        "found|and\\s+your)",
                        "depends on ([\\w.-]+) \\(.*\\) which doesn't match"),
};

const PackageManager manager_pip = {
    .programs = STRINGS("pip", "pip3"),
    .source = &source_pypi,
    .launcher = WORDS("pipx run"),
    .manifests = STRINGS("pyproject.toml", "setup.py", "requirements.txt"),
    .lockfiles = STRINGS("requirements*.txt"),
    .other_files = STRINGS("setup.cfg"),
    .registries = REGISTRIES({"requirements.txt", "(?m)^(?:-i|--[a-z-]+)[ =]+" URL_GROUP}),
    .caches = CACHES(
        {".local/lib", "PYTHONUSERBASE", "lib", .settings = STRINGS("node_modules/npm/npmrc")},
        {".cache/pip", "PIP_CACHE_DIR", .only_installing_reads = true}),
};
