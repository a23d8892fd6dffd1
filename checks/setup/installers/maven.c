#include "checks/setup/installers/installer.h"

static GStrv members(const Project *project, const char *dir)
{
    g_autofree char *pom = project_read(project, dir, "pom.xml");
    bool has_members =
        (pom != NULL && strstr(pom, "<module>") != NULL) ||
        project_has_any(project, dir, STRINGS("settings.gradle", "settings.gradle.kts"));
    return has_members ? g_strdupv((char **)STRINGS("**")) : NULL;
}

static void plan(const InstallRequest *request, Install *install)
{
    const char *program =
        project_has_any(request->base, request->dir, STRINGS("mvnw")) ? "./mvnw" : "mvn";
    install->command = g_strconcat(program, " test-compile", NULL);
    install->script = g_strconcat("fetch_with_maven ", program, NULL);
}

const Installer installer_maven = {&manager_maven, plan, .members = members};
