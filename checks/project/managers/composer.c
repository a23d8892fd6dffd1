#include "checks/project/managers/manager.h"

static const PackageSource source = {
    .installed = STRINGS("vendor"),
    /* Packagist has only the index; the archives are GitHub's. */
    .hosts =
        STRINGS("repo.packagist.org", "packagist.org", "api.github.com", "codeload.github.com"),
    .settings = STRINGS("*/*/.git"),
    .records = STRINGS("composer/installed.json"),
    .code = STRINGS("a.php"),
    .failures = STRINGS("(?:composer\\.json requires (?:PHP extension )?|[Rr]equired [^\"\\n]*"
                        "package \"|Failed to download )([\\w./-]+)"),
};

const PackageManager manager_composer = {
    .programs = STRINGS("composer"),
    .source = &source,
    .manifests = STRINGS("composer.json"),
    .lockfiles = STRINGS("composer.lock"),
    .registries = REGISTRIES({"composer.json", COMPOSER_REPOSITORY}),
    .caches = CACHES(
        {".cache/composer/files", "COMPOSER_CACHE_DIR", "files", .only_installing_reads = true}),
};
