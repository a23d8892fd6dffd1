#include "checks/project/managers/manager.h"

const PackageManager manager_bundler = {
    .programs = STRINGS("bundle", "gem"),
    .source =
        &(PackageSource){STRINGS("vendor"), .hosts = STRINGS("rubygems.org", "index.rubygems.org"),
                         .settings = STRINGS("bundle/*/*/cache/bundler/git/*/config",
                                             "bundle/*/*/bundler/gems/*/.git/config")},
    .launcher = WORDS("bundle exec"),
    .manifests = STRINGS("Gemfile"),
    .lockfiles = STRINGS("Gemfile.lock"),
    .other_files = STRINGS("Gemfile*"),
};
