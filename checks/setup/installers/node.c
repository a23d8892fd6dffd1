#include "checks/setup/installers/node.h"

#include "gate/base/regex.h"

char *node_declared_version(const Project *project, const char *dir, const char *program)
{
    g_autoptr(json_t) manifest = manifest_load(project, dir, "package.json");
    const json_t *engine = manifest_at(manifest, "devEngines/packageManager");
    g_autofree char *declared = g_strdup(json_get_text(manifest, "packageManager"));
    if (declared == NULL)
        declared = g_strjoin("@", json_get_text(engine, "name") ?: "",
                             json_get_text(engine, "version"), NULL);
    size_t length = strcspn(declared, "@");
    if (length != strlen(program) || !g_str_has_prefix(declared, program))
        return NULL;
    /* A URL or a range pins nothing, and a hash may follow. */
    return regex_capture(REGEX("^@(\\d+\\.\\d+\\.\\d+(?:-[\\w.]+)?)(?:\\+|\\z)"), declared + length)
               ?: g_strdup("");
}

bool node_declares(const Project *project, const char *dir, const char *program)
{
    g_autofree char *version = node_declared_version(project, dir, program);
    return version != NULL;
}

GStrv node_members(const Project *project, const char *dir)
{
    g_autoptr(json_t) of_pnpm = manifest_load(project, dir, "pnpm-workspace.yaml");
    g_autoptr(json_t) manifest = manifest_load(project, dir, "package.json");
    const json_t *workspaces = json_object_get(manifest, "workspaces");
    if (json_object_get(of_pnpm, "packages") != NULL)
        return json_dup_strings(of_pnpm, "packages");
    if (json_is_object(workspaces))
        return json_dup_strings(workspaces, "packages");
    return workspaces != NULL ? json_dup_strings(manifest, "workspaces") : NULL;
}

static char *describe_packages(const InstallRequest *request)
{
    g_autoptr(json_t) manifest = manifest_load(request->side, request->dir, "package.json");
    g_auto(GStrv) members = node_members(request->side, request->dir);
    g_autofree char *own = manifest_describe(
        manifest, STRINGS("dependencies", "*Dependencies", "overrides", "resolutions", "pnpm"));
    return manifest != NULL ? g_strconcat(own, members != NULL ? "members" : NULL, NULL) : NULL;
}

void node_plan(const NodeInstaller *installer, const InstallRequest *request, Install *install)
{
    g_autofree char *pinned =
        node_declared_version(request->base, request->dir, installer->program);
    g_autofree char *prelude =
        g_strdup_printf("need_node_manager %s '%s' '%s@%s'\n", installer->program,
                        text_empty(pinned) ? installer->accepted : pinned, installer->package,
                        text_empty(pinned) ? installer->fetched : pinned);
    bool is_locked = project_has_any(request->side, request->dir, installer->lockfiles);
    install->command = g_strdup(is_locked ? installer->frozen : installer->unfrozen);
    install->script = g_strconcat(prelude, install->command, installer->options, NULL);
    if (is_locked)
        install->lenient = g_strconcat(prelude, installer->unfrozen, installer->options, NULL);
    install->declared = describe_packages(request);
    static const char *const results[] = {"node_modules", ".pnp.cjs", NULL};
    install->results = results;
}
