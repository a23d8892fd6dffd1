#include "checks/project/managers/manager.h"

const PackageSource source_npm = {
    .installed = STRINGS("node_modules"),
    .program_folders = STRINGS("node_modules/.bin"),
    .ask_registry = STRINGS("npm", "config", "get", "registry"),
    .variables =
        STRINGS("npm_config_registry", "YARN_NPM_REGISTRY_SERVER", "COREPACK_NPM_REGISTRY"),
    /* Bundlers keep the values of variables in their caches, and task runners their logs. */
    .settings = STRINGS(".cache/webpack", ".cache/default-*", ".cache/*-loader", ".cache/storybook",
                        ".cache/turbo", ".cache/nx", ".cache/gh-pages", ".vite"),
    .records = STRINGS(".package-lock.json", ".modules.yaml", ".pnpm/lock.yaml", ".yarn-integrity",
                       ".yarn-state.yml"),
};

const PackageManager manager_npm = {
    .programs = STRINGS("npm", "npx", "corepack"),
    .source = &source_npm,
    .launcher = WORDS("npx|npm( -\\S+)* exec"),
    .runs_scripts = true,
    .manifests = STRINGS("package.json"),
    .lockfiles = STRINGS("package-lock.json", "npm-shrinkwrap.json"),
    .installs = INSTALLS({"package-lock.json", "npm ci", true}, {"package.json", "npm install"}),
    .caches = CACHES({".cache/node/corepack", "COREPACK_HOME"},
                     {".cache/ms-playwright", .settings = STRINGS("mcp*", "daemon")}),
};
