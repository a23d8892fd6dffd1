#include "checks/project/managers/manager.h"

#define REPOSITORY "\\bmaven\\s*[({][^})]*?[\"']" URL_GROUP

const PackageManager manager_gradle = {
    .programs = STRINGS("gradle", "gradlew"),
    .source = &source_maven,
    .manifests = STRINGS("build.gradle", "build.gradle.kts"),
    .other_files = STRINGS("settings.gradle*", "gradle.{properties,lockfile}", "*.versions.toml"),
    /* For plugins, and for the Gradle that the wrapper asks for, which is a release on GitHub. */
    .hosts = STRINGS("plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org",
                     "github.com", "release-assets.githubusercontent.com"),
    .registries = REGISTRIES({"build.gradle", REPOSITORY}, {"build.gradle.kts", REPOSITORY},
                             {"settings.gradle", REPOSITORY}, {"settings.gradle.kts", REPOSITORY}),
    .caches = CACHES({".gradle/caches/modules-2", "GRADLE_USER_HOME", "caches/modules-2"},
                     {".gradle/wrapper", "GRADLE_USER_HOME", "wrapper",
                      .settings = STRINGS("dists/*/*/*/init.d", "dists/*/*/*/gradle.properties")}),
};
