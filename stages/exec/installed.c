#include "stages/exec/installed.h"

#include "checks/project/managers/manager.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"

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

void installed_find_usual(const char *top, const char *folder, GPtrArray *installed)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH_MANAGER(manager) {
        FOR_EACH_STRING(pattern, manager->source->installed) {
            if (string_map_add(seen, pattern))
                path_patterns_expand(top, folder, STRINGS(pattern), installed);
        }
    }
}

GPtrArray *installed_find(const char *top, Strings patterns, const Checkout *head,
                          const Checkout *base)
{
    GPtrArray *installed = paths_new();
    if (patterns != NULL) {
        path_patterns_expand(top, "", patterns, installed);
        for (unsigned i = installed->len; i-- > 0;) {
            if (!checkout_path_is_safe(installed->pdata[i]))
                g_ptr_array_remove_index(installed, i);
        }
        return installed;
    }
    g_autoptr(GTree) projects = find_projects(head);
    FOR_EACH_NODE(node, projects)
        installed_find_usual(top, g_tree_node_key(node), installed);
    for (unsigned i = installed->len; i-- > 0;) {
        if (checkout_has(base, installed->pdata[i]))
            g_ptr_array_remove_index(installed, i);
    }
    return installed;
}

typedef struct {
    const char *top;
    GTree *installed, *above_installed, *generated;
    const Checkout *head, *base;
    GPtrArray *hidden;
} Mask;

static void hide_in(const Mask *mask, const char *folder, bool within_installed)
{
    g_autoptr(GPtrArray) names = path_patterns_list(mask->top, folder);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = path_patterns_join(folder, name);
        bool is_installed = within_installed || string_map_has(mask->installed, path);
        /* A file that the change stops tracking may be generated from now on. */
        bool is_tracked =
            string_map_has(mask->head->files, path) ||
            (string_map_has(mask->base->files, path) && !string_map_has(mask->generated, path));
        bool holds_tracked = checkout_has(mask->head, path) || checkout_has(mask->base, path);
        if (is_tracked || (!is_installed && !string_map_has(mask->above_installed, path)))
            g_ptr_array_add(mask->hidden, g_steal_pointer(&path));
        else if (!is_installed || holds_tracked)
            hide_in(mask, path, is_installed);
    }
}

void installed_push(Volume *workspace, const char *top, const GPtrArray *installed,
                    const GPtrArray *generated, const Checkout *head, const Checkout *base)
{
    g_autoptr(GTree) made = string_map_new(NULL);
    FOR_EACH(const char, path, generated)
        string_map_put(made, path, NULL);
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
    hide_in(&(Mask){top, paths, above, made, head, base, mask->removed}, "", false);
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
            g_autofree char *path = path_patterns_join(folder + (folder[0] == '/'), programs);
            g_autofree char *installation = g_path_get_dirname(path);
            if (head == NULL || !checkout_has(head, installation))
                g_strv_builder_add(found, path);
        }
    }
    return g_strv_builder_end(found);
}

char *installed_find_program(const char *top, const char *dir, const char *program)
{
    bool is_path = strchr(program, '/') != NULL;
    g_auto(GStrv) folders = installed_program_folders(dir, NULL);
    FOR_EACH_STRING(folder, is_path ? STRINGS(dir ?: "") : (Strings)folders) {
        g_autofree char *path = top != NULL ? g_build_filename(top, folder, program, NULL) : NULL;
        if (path != NULL && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return g_find_program_in_path(program);
}
