#include "checks/project/managers/manager.h"

const PackageSource source_maven = {
    .hosts = STRINGS("repo.maven.apache.org", "repo1.maven.org"),
    .code = STRINGS("A.java", "A.kt"),
    .failures = STRINGS("(?:Could not (?:find|transfer|resolve)(?: artifact)?|"
                        "artifacts could not be resolved:) ([\\w.-]+:[\\w.-]+)"),
};

const PackageManager manager_maven = {
    .programs = STRINGS("mvn", "mvnw"),
    .source = &source_maven,
    .manifests = STRINGS("pom.xml"),
    .registries = REGISTRIES(
        {"pom.xml", "(?s)<(?:pluginR|r)epository>(?:(?!epository>).)*?<url>\\s*" URL_GROUP}),
    .caches = CACHES({".m2/repository"}),
};
