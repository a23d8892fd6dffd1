#include "checks/project/managers/manager.h"

#include "gate/base/glob.h"

const PackageManager *const package_managers[] = {
    &manager_npm,
    &manager_pnpm,
    &manager_yarn,
    &manager_bun,
    &manager_pip,
    &manager_uv,
    &manager_poetry,
    &manager_pdm,
    &manager_pipenv,
    &manager_hatch,
    &manager_go,
    &manager_cargo,
    &manager_bundler,
    &manager_composer,
    &manager_maven,
    &manager_gradle,
    NULL,
};

const PackageManager *manager_of_program(const char *program)
{
    FOR_EACH_MANAGER(manager) {
        if (strings_contain(manager->programs, program))
            return manager;
    }
    return NULL;
}

const PackageManager *manager_of_manifest(const char *name)
{
    FOR_EACH_MANAGER(manager) {
        if (strings_contain(manager->manifests, name))
            return manager;
    }
    return NULL;
}

bool manager_is_shown_by(const PackageManager *manager, const char *name)
{
    return strings_contain(manager->manifests, name) || glob_match_paths(manager->lockfiles, name);
}

const PackageManager *manager_of_file(const char *name)
{
    FOR_EACH_MANAGER(manager) {
        if (manager_is_shown_by(manager, name) || glob_match_paths(manager->other_files, name))
            return manager;
    }
    return NULL;
}

bool managers_install_from(const char *name)
{
    const PackageManager *manager = manager_of_file(name);
    /* It may be the lockfile of a manager that gate does not know. */
    return (manager != NULL && manager->source->installed != NULL) ||
           g_str_has_suffix(name, ".lock");
}

Strings managers_program_folders(void)
{
    static GPtrArray *folders;
    if (g_once_init_enter(&folders)) {
        GPtrArray *all = g_ptr_array_new();
        /* Backwards, so that a virtual environment comes before node_modules. */
        for (size_t i = G_N_ELEMENTS(package_managers) - 1; i-- > 0;) {
            FOR_EACH_STRING(folder, package_managers[i]->source->program_folders) {
                if (!g_ptr_array_find(all, folder, NULL))
                    g_ptr_array_add(all, (char *)folder);
            }
        }
        g_ptr_array_add(all, NULL);
        g_once_init_leave(&folders, all);
    }
    return (Strings)folders->pdata;
}
