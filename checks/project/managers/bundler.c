#include "checks/project/managers/manager.h"

static const PackageSource source = {
    .installed = STRINGS("vendor"),
    .hosts = STRINGS("rubygems.org", "index.rubygems.org"),
    .variables = STRINGS("BUNDLE_MIRROR__ALL"),
    .settings =
        STRINGS("bundle/*/*/cache/bundler/git/*/config", "bundle/*/*/bundler/gems/*/.git/config"),
    .code = STRINGS("a.rb"),
    .failures = STRINGS("(?:Could not find (?:gem ')?|error occurred while installing |"
                        "added to the Gemfile:\\s+\\* )(?!compatible)([\\w.-]+)"),
};

const PackageManager manager_bundler = {
    .programs = STRINGS("bundle", "gem"),
    .source = &source,
    .launcher = WORDS("bundle exec"),
    .manifests = STRINGS("Gemfile"),
    .lockfiles = STRINGS("Gemfile.lock"),
    .other_files = STRINGS("Gemfile*"),
    .registries = REGISTRIES({"Gemfile", "(?m)^[^#\\n]*\\bsource\\W+" URL_GROUP}),
};
