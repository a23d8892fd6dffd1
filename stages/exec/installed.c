#include "stages/exec/installed.h"

#include <stdlib.h>

#include "checks/project/managers/manager.h"
#include "gate/base/file.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

bool installed_depend_on(const GPtrArray *installed, const Change *change)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        if (list_length(installed) > 0 && managers_install_from(path_name(file->path)))
            return true;
        FOR_EACH(const char, path, installed) {
            if (path_within(file->path, path))
                return true;
        }
    }
    return false;
}

static char *join(const char *folder, const char *name)
{
    return text_empty(folder) ? g_strdup(name) : g_strconcat(folder, "/", name, NULL);
}

/* NULL if a link leads there, which the change may have put in the checkout. */
static GPtrArray *list_real_folder(const char *top, const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(folder, top);
    g_autofree char *real = realpath(path, NULL);
    return text_equal(real, path) ? file_list(path, NULL) : NULL;
}

/* Adds what matches the `parts` of a pattern, from `folder` down. */
static void expand(const char *top, const char *folder, Strings parts, GPtrArray *found)
{
    while (parts[0] != NULL && strings_contain(STRINGS("", "."), parts[0]))
        parts++;
    if (parts[0] == NULL) {
        if (checkout_path_is_safe(folder))
            g_ptr_array_add(found, g_strdup(folder));
        return;
    }
    g_autoptr(GPtrArray) names = list_real_folder(top, folder);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = glob_match_name(parts[0], name) ? join(folder, name) : NULL;
        if (path != NULL)
            expand(top, path, parts + 1, found);
    }
}

static void expand_all(const char *top, const char *folder, Strings patterns, GPtrArray *found)
{
    FOR_EACH_STRING(pattern, patterns) {
        g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
        expand(top, folder, (Strings)parts, found);
    }
}

static GTree *find_projects(const Checkout *head)
{
    GTree *folders = string_map_new(NULL);
    string_map_put(folders, "", NULL);
    FOR_EACH_NODE(node, head->files) {
        const char *path = g_tree_node_key(node);
        const PackageManager *manager = manager_of_manifest(path_name(path));
        if (manager != NULL && manager->source->installed != NULL && strchr(path, '/') != NULL) {
            g_autofree char *folder = g_path_get_dirname(path);
            string_map_put(folders, folder, NULL);
        }
    }
    return folders;
}

GPtrArray *installed_find(const char *top, Strings patterns, const Checkout *head,
                          const Checkout *base)
{
    GPtrArray *installed = paths_new();
    if (patterns != NULL) {
        expand_all(top, "", patterns, installed);
        return installed;
    }
    g_autoptr(GTree) usual = string_map_new(NULL);
    FOR_EACH_MANAGER(manager) {
        FOR_EACH_STRING(pattern, manager->source->installed)
            string_map_put(usual, pattern, NULL);
    }
    g_autoptr(GTree) projects = find_projects(head);
    FOR_EACH_NODE(node, projects) {
        FOR_EACH_NODE(pattern, usual)
            expand_all(top, g_tree_node_key(node), STRINGS(g_tree_node_key(pattern)), installed);
    }
    for (unsigned i = installed->len; i-- > 0;) {
        if (checkout_has(base, installed->pdata[i]))
            g_ptr_array_remove_index(installed, i);
    }
    return installed;
}

typedef struct {
    const char *top;
    GTree *installed, *above_installed;
    const Checkout *head, *base;
    GPtrArray *hidden;
} Mask;

static void hide_in(const Mask *mask, const char *folder, bool within_installed)
{
    g_autoptr(GPtrArray) names = list_real_folder(mask->top, folder);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = join(folder, name);
        bool is_installed = within_installed || string_map_has(mask->installed, path);
        bool is_tracked =
            string_map_has(mask->head->files, path) || string_map_has(mask->base->files, path);
        bool holds_tracked = checkout_has(mask->head, path) || checkout_has(mask->base, path);
        if (is_tracked || (!is_installed && !string_map_has(mask->above_installed, path)))
            g_ptr_array_add(mask->hidden, g_steal_pointer(&path));
        else if (!is_installed || holds_tracked)
            hide_in(mask, path, is_installed);
    }
}

void installed_push(Volume *workspace, const char *top, const GPtrArray *installed,
                    const Checkout *head, const Checkout *base)
{
    g_autoptr(GTree) paths = string_map_new(NULL);
    g_autoptr(GTree) above = string_map_new(NULL);
    FOR_EACH(const char, path, installed) {
        string_map_put(paths, path, NULL);
        for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
            g_autofree char *folder = g_strndup(path, slash - path);
            string_map_put(above, folder, NULL);
        }
    }
    g_autoptr(Layer) mask = layer_new(NULL);
    hide_in(&(Mask){top, paths, above, head, base, mask->removed}, "", false);
    volume_push_folder(workspace, top);
    volume_push(workspace, mask);
}

GStrv installed_program_folders(const char *dir, const Checkout *head)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autofree char *folder = g_canonicalize_filename(dir != NULL ? dir : ".", "/");
    for (char *end = folder + strlen(folder); end != NULL; end = strrchr(folder, '/')) {
        *end = '\0';
        if (text_equal(folder, "/"))
            continue;
        FOR_EACH_STRING(programs, managers_program_folders()) {
            g_autofree char *path = join(folder + (folder[0] == '/'), programs);
            g_autofree char *installation = g_path_get_dirname(path);
            if (head == NULL || !checkout_has(head, installation))
                g_strv_builder_add(found, path);
        }
    }
    return g_strv_builder_end(found);
}
