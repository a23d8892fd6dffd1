#include "checks/change/names/aliases.h"

#include "gate/base/formats/json.h"

static void settings_free(void *settings)
{
    json_decref(settings);
}

static const json_t *options_in(Codebase *codebase, const TreeFile *file)
{
    if (codebase->aliases == NULL)
        codebase->aliases = string_map_new(settings_free);
    if (!string_map_has(codebase->aliases, file->path)) {
        g_autofree char *text = project_text(codebase->input->view, file);
        const Blob written = blob_of_string(file->path, text ?: "");
        g_autoptr(Blob) plain = json_blank_comments(&written);
        string_map_put(codebase->aliases, file->path, json_parse(plain, NULL));
    }
    return json_object_get(g_tree_lookup(codebase->aliases, file->path), "compilerOptions");
}

/* Shortens `folder` to that of the nearest package, and gives its options, if any. */
static const json_t *nearest_options(Codebase *codebase, char *folder)
{
    do {
        FOR_EACH_STRING(name, STRINGS("tsconfig.json", "jsconfig.json", "package.json")) {
            g_autofree char *path = path_join(folder, name);
            const TreeFile *file = codebase_file(codebase, path);
            if (file != NULL)
                return options_in(codebase, file);
        }
    } while (path_go_up(folder));
    return NULL;
}

/* The longest pattern wins. Sets `rest` to what its star stands for. */
static const json_t *targets_of(const json_t *paths, const char *name, const char **rest)
{
    const json_t *targets = NULL;
    for (const char *at = name; (at = strchr(at, '/')) != NULL && at - name < PATH_MAX; at++) {
        g_autofree char *pattern = g_strdup_printf("%.*s/*", (int)(at - name), name);
        if (json_object_get(paths, pattern) == NULL)
            continue;
        targets = json_object_get(paths, pattern);
        *rest = at + 1;
    }
    return json_object_get(paths, name) == NULL ? targets : NULL;
}

char *alias_resolve(Codebase *codebase, const char *folder, const char *name)
{
    g_autofree char *root = g_strdup(folder);
    const json_t *options = nearest_options(codebase, root);
    const char *rest = NULL;
    const json_t *targets = targets_of(json_object_get(options, "paths"), name, &rest);
    const char *target = json_string_value(json_array_get(targets, 0));
    if (json_array_size(targets) != 1 || target == NULL || !g_str_has_suffix(target, "*"))
        return NULL;
    g_autofree char *settings = path_join(root, "tsconfig.json");
    g_autofree char *relative =
        g_strconcat(json_get_text(options, "baseUrl") ?: ".", "/", target, NULL);
    g_autofree char *pattern = path_resolve(settings, relative);
    if (pattern == NULL || !text_equal(path_name(pattern), "*"))
        return NULL;
    path_go_up(pattern);
    return codebase_has_folder(codebase, pattern) ? g_strconcat("./", pattern, "/", rest, NULL)
                                                  : NULL;
}
