#include "checks/project/managers/manager.h"

#define NAME "((?:@[\\w.-]+(?:/|%2[fF]))?[\\w.-]+)"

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
    .code = STRINGS("a.js", "a.ts"),
    .nests = true,
    .failures = STRINGS("(?:Missing:|Invalid: lock file's|No matching version found for|"
                        "dependenc\\w+ w\\w+ added:|any versions for|No version matching \\S+ "
                        "found for specifier) \"?" NAME,
                        "YN00(?:35|82|09): \\S+ " NAME "@",
                        "https?://\\S+?/" NAME "(?:/-/\\S+)?(?:: Not [fF]ound| - 40\\d| - Not )",
                        "(?m)^(?:npm error path|error) \\S*node_modules/" NAME "(?:$|: Command)"),
};

const PackageManager manager_npm = {
    .programs = STRINGS("npm", "npx", "corepack"),
    .source = &source_npm,
    .launcher = WORDS("npx|npm( -\\S+)* exec"),
    .runs_scripts = true,
    .manifests = STRINGS("package.json"),
    .lockfiles = STRINGS("package-lock.json", "npm-shrinkwrap.json"),
    .registries = REGISTRIES(NPMRC_REGISTRIES),
    .caches =
        CACHES({".cache/node/corepack", "COREPACK_HOME"},
               {".cache/ms-playwright", .settings = STRINGS("mcp*", "daemon")},
               {".npm/_cacache", "npm_config_cache", "_cacache", .only_installing_reads = true}),
};
