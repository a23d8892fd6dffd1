#include "checks/setup/installers/installer.h"

static void plan(const InstallRequest *request, Install *install)
{
    bool is_locked = install_side_has(request, "Gemfile.lock");
    install->command = g_strdup("bundle install");
    install->script = g_strdup_printf("use_vendored_gems\n%sbundle install",
                                      is_locked ? "BUNDLE_FROZEN=true " : "");
    if (is_locked)
        install->lenient = g_strdup("bundle install");
    install->probe = g_strdup("bundle check");
}

const Installer installer_bundler = {&manager_bundler, plan};
