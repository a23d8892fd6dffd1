#include "checks/project/managers/manager.h"

#define SETTING(key) "(?m)^[^#\\n]*\\b" key " *= *\"(?:sparse\\+)?" URL_GROUP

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
    .registries = REGISTRIES({".cargo/config.toml", SETTING("registry"), REGISTRY_INSTEAD},
                             {".cargo/config.toml", SETTING("index"), REGISTRY_ON_REQUEST}),
    .caches = CACHES({".cargo/registry", "CARGO_HOME", "registry"}),
};
