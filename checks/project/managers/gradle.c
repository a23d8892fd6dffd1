#include "checks/project/managers/manager.h"

const PackageManager manager_gradle = {
    .programs = STRINGS("gradle", "gradlew"),
    .source = &source_maven,
    .manifests = STRINGS("build.gradle", "build.gradle.kts"),
    .other_files = STRINGS("settings.gradle*", "gradle.{properties,lockfile}", "*.versions.toml"),
    .caches = CACHES({".gradle/caches/modules-2", "GRADLE_USER_HOME", "caches/modules-2"},
                     {".gradle/wrapper", "GRADLE_USER_HOME", "wrapper",
                      .settings = STRINGS("dists/*/*/*/init.d", "dists/*/*/*/gradle.properties")}),
};
