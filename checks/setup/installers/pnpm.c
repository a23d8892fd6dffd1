#include "checks/setup/installers/node.h"
#include "gate/base/regex.h"

static const char *const lockfiles[] = {"pnpm-lock.yaml", NULL};

static bool is_declared(const Project *project, const char *dir)
{
    return node_declares(project, dir, "pnpm") ||
           project_has_any(project, dir, STRINGS("pnpm-workspace.yaml"));
}

static void plan(const InstallRequest *request, Install *install)
{
    /* Each major version refuses the lockfiles of the one before. */
    g_autofree char *lockfile = project_read(request->base, request->dir, lockfiles[0]);
    const char *older = regex_finds(REGEX("^lockfileVersion: '?5"), lockfile)   ? "7.*"
                        : regex_finds(REGEX("^lockfileVersion: '?6"), lockfile) ? "8.*"
                                                                                : NULL;
    node_plan(&(NodeInstaller){"pnpm", "pnpm", older ?: "*", older ?: "10", lockfiles,
                               "pnpm install --frozen-lockfile",
                               "pnpm install --no-frozen-lockfile",
                               " --store-dir \"$HOME/" PNPM_STORE "\""},
              request, install);
    /* Its check of a lockfile asks for every platform's packages, which a mirror may lack. */
    if (install->lenient != NULL)
        text_setf(&install->lenient, "export pnpm_config_trust_lockfile=true\n%s",
                  install->lenient);
    /* It would install again before each script. */
    static const char *const env[] = {"pnpm_config_verify_deps_before_run=false", NULL};
    install->env = env;
}

const Installer installer_pnpm = {&manager_pnpm, plan, is_declared};
