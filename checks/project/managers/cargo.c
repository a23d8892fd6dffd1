#include "checks/project/managers/manager.h"

const PackageManager manager_cargo = {
    .programs = STRINGS("cargo"),
    .source = &(PackageSource){.hosts = STRINGS("index.crates.io", "static.crates.io")},
    .manifests = STRINGS("Cargo.toml"),
    .lockfiles = STRINGS("Cargo.lock"),
    .installs = INSTALLS({"Cargo.lock", "cargo fetch --locked", true}),
    .caches = CACHES({".cargo/registry", "CARGO_HOME", "registry"}),
};
