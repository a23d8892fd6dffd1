#include "checks/setup/installers/installer.h"

static void plan(const InstallRequest *request, Install *install)
{
    g_autoptr(json_t) manifest = manifest_load(request->side, request->dir, "composer.json");
    install->command = g_strdup("composer install");
    if (install_side_has(request, "composer.lock"))
        install->lenient = g_strdup("composer update");
    /* It writes the autoloader too. */
    install->declared = manifest_describe(manifest, STRINGS("require*", "autoload*"));
    static const char *const results[] = {"vendor", NULL};
    g_autofree char *folder = path_join(request->dir, results[0]);
    /* What else a project tracks there shows nothing. */
    if (!tree_has_folder(request->base->view, &request->base->commit, folder) ||
        project_has_any(request->base, folder, STRINGS("autoload.php")))
        install->results = results;
}

const Installer installer_composer = {&manager_composer, plan};
