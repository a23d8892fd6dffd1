#include "checks/project/managers/manager.h"

static const PackageSource source = {
    .hosts = STRINGS("index.crates.io", "static.crates.io"),
    .code = STRINGS("a.rs"),
    .failures = STRINGS("(?:no matching package named|for the requirement|failed to get|"
                        "failed to download|searched package name:) `([\\w-]+)"),
};

const PackageManager manager_cargo = {
    .programs = STRINGS("cargo"),
    .source = &source,
    .manifests = STRINGS("Cargo.toml"),
    .lockfiles = STRINGS("Cargo.lock"),
    .registries = REGISTRIES({".cargo/config.toml",
                              "(?m)^[^#\\n]*\\b(?:registry|index) *= *\"(?:sparse\\+)?" URL_GROUP}),
    .caches = CACHES({".cargo/registry", "CARGO_HOME", "registry"}),
};
