#include "checks/setup/installers/node.h"
#include "gate/base/regex.h"

static const char *const lockfiles[] = {"yarn.lock", NULL};

static bool is_declared(const Project *project, const char *dir)
{
    return node_declares(project, dir, "yarn");
}

static bool is_berry(const InstallRequest *request)
{
    g_autofree char *pinned = node_declared_version(request->base, request->dir, "yarn");
    g_autofree char *lockfile = project_read(request->base, request->dir, lockfiles[0]);
    if (!text_empty(pinned))
        return !g_str_has_prefix(pinned, "1.");
    return lockfile != NULL ? regex_finds(REGEX("(?m)^__metadata:"), lockfile)
                            : project_has_any(request->base, request->dir, STRINGS(".yarnrc.yml"));
}

static void plan(const InstallRequest *request, Install *install)
{
    static const NodeInstaller classic = {
        "yarn", "yarn", "1.*", "1", lockfiles, "yarn install --frozen-lockfile", "yarn install"};
    static const NodeInstaller berry = {"yarn",
                                        "@yarnpkg/cli-dist",
                                        "[2-9].*",
                                        "4",
                                        lockfiles,
                                        "yarn install --immutable",
                                        "yarn install --no-immutable"};
    node_plan(is_berry(request) ? &berry : &classic, request, install);
    /* It runs no script of a project that it has not installed, be that without packages. */
    if (is_berry(request) && text_equal(install->declared, ""))
        text_set(&install->declared, "itself");
}

const Installer installer_yarn = {&manager_yarn, plan, is_declared};
