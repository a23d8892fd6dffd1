#include "checks/setup/installers/installer.h"

#include "checks/project/settings.h"
#include "gate/base/formats/json_loop.h"

extern const Installer installer_npm, installer_pnpm, installer_yarn, installer_bun, installer_pip,
    installer_uv, installer_poetry, installer_pdm, installer_pipenv, installer_go, installer_cargo,
    installer_bundler, installer_composer, installer_maven, installer_gradle;

const Installer *const installers[] = {
    &installer_npm,      &installer_pnpm,  &installer_yarn,   &installer_bun,
    &installer_pip,      &installer_uv,    &installer_poetry, &installer_pdm,
    &installer_pipenv,   &installer_go,    &installer_cargo,  &installer_bundler,
    &installer_composer, &installer_maven, &installer_gradle, NULL,
};

void install_clear(Install *install)
{
    g_free(install->command);
    g_free(install->script);
    g_free(install->lenient);
    g_free(install->probe);
    g_free(install->declared);
}

bool install_side_has(const InstallRequest *request, const char *name)
{
    return project_has_any(request->side, request->dir, STRINGS(name));
}

json_t *manifest_load(const Project *project, const char *dir, const char *name)
{
    g_autofree char *text = project_read(project, dir, name);
    if (text == NULL)
        return NULL;
    const Blob blob = blob_of_string(name, text);
    return settings_parse(&blob) ?: settings_parse_yaml(&blob);
}

json_t *manifest_at(const json_t *manifest, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    FOR_EACH_STRING(key, keys)
        manifest = json_object_get(manifest, key);
    return (json_t *)manifest;
}

char *manifest_describe(const json_t *manifest, Strings parts)
{
    g_autoptr(json_t) selected = settings_select(manifest, parts);
    GString *text = g_string_new(NULL);
    FOR_EACH_MEMBER(path, part, selected) {
        g_autofree char *value = json_dumps(part, JSON_SORT_KEYS);
        if (json_object_size(part) + json_array_size(part) > 0)
            g_string_append_printf(text, "%s=%s\n", path, value);
    }
    return g_string_free(text, FALSE);
}
