#include "checks/setup/installers/installer.h"

/* Whatever lies below a workspace is a member, unless it says that it is not. */
static GStrv members(const Project *project, const char *dir)
{
    g_autoptr(json_t) manifest = manifest_load(project, dir, "Cargo.toml");
    const json_t *workspace = json_object_get(manifest, "workspace");
    g_auto(GStrv) excluded = json_dup_strings(workspace, "exclude");
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    g_strv_builder_add(globs, "**");
    FOR_EACH_STRING(folder, excluded) {
        g_autofree char *glob = g_strconcat("!", folder, NULL);
        g_strv_builder_add(globs, glob);
    }
    return workspace != NULL ? g_strv_builder_end(globs) : NULL;
}

static void plan(const InstallRequest *request, Install *install)
{
    g_autoptr(json_t) manifest = manifest_load(request->side, request->dir, "Cargo.toml");
    install->command = g_strdup("cargo fetch");
    if (install_side_has(request, "Cargo.lock")) {
        install->lenient = install->command;
        install->command = g_strdup("cargo fetch --locked");
    }
    install->probe = g_strdup("cargo tree --offline --workspace");
    install->declared =
        manifest_describe(manifest, STRINGS("*dependencies", "target", "patch", "workspace/members",
                                            "workspace/dependencies"));
}

const Installer installer_cargo = {&manager_cargo, plan, .members = members};
