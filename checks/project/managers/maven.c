#include "checks/project/managers/manager.h"

const PackageSource source_maven = {.hosts = STRINGS("repo.maven.apache.org", "repo1.maven.org")};

const PackageManager manager_maven = {
    .programs = STRINGS("mvn", "mvnw"),
    .source = &source_maven,
    .manifests = STRINGS("pom.xml"),
    .caches = CACHES({".m2/repository"}),
};
