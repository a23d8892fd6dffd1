#include "stages/exec/copies/find.h"

#include "checks/project/path_kind.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"

enum {
    /* A shorter file could be anybody's. */
    LEAST_TELLING_SIZE = 16,
    NAMESPACE_DEPTH_LIMIT = 2,
};

static void copy_free(void *data)
{
    InstalledCopy *copy = data;
    g_free(copy->source);
    g_free(copy->path);
    g_free(copy);
}

GPtrArray *installed_copies_new(void)
{
    return g_ptr_array_new_with_free_func(copy_free);
}

static void add_copy(const CopySearch *search, const char *source, const char *path, bool is_built)
{
    const InstalledCopy copy = {g_strdup(source), g_strdup(path), is_built};
    g_ptr_array_add(search->copies, g_memdup2(&copy, sizeof copy));
}

void list_source_files(const Checkout *tree, const char *source, GTree *files)
{
    for (GTreeNode *node = g_tree_lower_bound(tree->files, source);
         node != NULL && g_str_has_prefix(g_tree_node_key(node), source);
         node = g_tree_node_next(node)) {
        const CheckoutFile *file = g_tree_node_value(node);
        if (path_within(file->path, source) && file->mode != FILE_SUBMODULE)
            string_map_put(files, file->path, NULL);
    }
}

static bool has_match(const CopySearch *search, const char *folder, Strings patterns)
{
    g_autoptr(GPtrArray) found = paths_new();
    path_patterns_expand(search->packages, folder, patterns, found);
    return found->len > 0;
}

/* Whether the repository has ever held this content, which then gets its `id`. */
static bool is_from_repository(const CopySearch *search, const char *path, ObjectId *id)
{
    g_autoptr(Blob) content = file_read_beneath(search->packages, path, 4 * MIB, NULL);
    return content != NULL && content->size >= LEAST_TELLING_SIZE &&
           view_has_content(search->view, content, id);
}

static bool has_id(const Checkout *tree, const char *path, const ObjectId *id)
{
    const CheckoutFile *file = g_tree_lookup(tree->files, path);
    return file != NULL && object_id_equal(&file->id, id);
}

static bool is_on_a_side(const CopySearch *search, const char *path, const ObjectId *id)
{
    return has_id(search->head, path, id) || has_id(search->base, path, id);
}

/* The outermost package that holds a module, or else the module itself. */
static char *importable_around(const Checkout *tree, const char *module)
{
    char *found = g_strdup(module);
    for (char *slash; (slash = strrchr(found, '/')) != NULL; *slash = '\0') {
        g_autofree char *marker = g_strdup_printf("%.*s/__init__.py", (int)(slash - found), found);
        if (!string_map_has(tree->files, marker))
            break;
    }
    return found;
}

static GTree *list_importables(const Checkout *tree)
{
    GTree *found = string_map_new(NULL);
    FOR_EACH_NODE(node, tree->files) {
        const char *path = g_tree_node_key(node);
        g_autofree char *name =
            g_str_has_suffix(path, ".py") ? importable_around(tree, path) : NULL;
        if (name != NULL)
            string_map_put(found, name, NULL);
    }
    return found;
}

typedef enum { UNRELATED, OLDER, CURRENT } Likeness;

static Likeness compare_importable(const CopySearch *search, const char *source, const char *path)
{
    if (!path_exists(search->packages, path) || path_is_peripheral(source) ||
        path_is_fixture(source))
        return UNRELATED;
    g_autoptr(GTree) files = string_map_new(NULL);
    list_source_files(search->base, source, files);
    Likeness likeness = UNRELATED;
    FOR_EACH_NODE(node, files) {
        const char *file = g_tree_node_key(node);
        g_autofree char *copied = g_strconcat(path, file + strlen(source), NULL);
        ObjectId id;
        if (!g_str_has_suffix(file, ".py") || !is_from_repository(search, copied, &id))
            continue;
        if (is_on_a_side(search, file, &id))
            return CURRENT;
        likeness = OLDER;
    }
    /* An editable installation has only the compiled part here. */
    bool only_compiled = has_match(search, path, STRINGS("*.so")) &&
                         !has_match(search, path, STRINGS("__init__.py"));
    return only_compiled ? OLDER : likeness;
}

static bool has_extension_module(const CopySearch *search, const char *path)
{
    g_autofree char *beside = g_strdup_printf("_%.*s*.so", (int)strcspn(path, "./"), path);
    return has_match(search, path, STRINGS("*.so", "*/*.so")) ||
           has_match(search, "", STRINGS(beside));
}

/* Folders without an `__init__.py` can be part of its name too. */
static void find_importable(const CopySearch *search, const char *source, Likeness wanted,
                            GTree *taken)
{
    const char *path = path_name(source);
    for (int depth = 0; depth <= NAMESPACE_DEPTH_LIMIT; depth++) {
        if (!string_map_has(taken, path) && compare_importable(search, source, path) == wanted) {
            string_map_put(taken, path, NULL);
            add_copy(search, source, path, has_extension_module(search, path));
            return;
        }
        if (path == source)
            return;
        for (path--; path > source && path[-1] != '/';)
            path--;
    }
}

/* What the change adds beside a copy would be installed with it. */
static void add_new_neighbours(const CopySearch *search)
{
    g_autoptr(GTree) roots = string_map_new(NULL);
    FOR_EACH(const InstalledCopy, copy, search->copies) {
        g_autofree char *folder = g_path_get_dirname(copy->source);
        g_tree_insert(roots, g_steal_pointer(&folder), (void *)copy);
    }
    g_autoptr(GTree) importables = list_importables(search->head);
    FOR_EACH_NODE(node, importables) {
        const char *source = g_tree_node_key(node);
        g_autofree char *folder = g_path_get_dirname(source);
        const InstalledCopy *beside = g_tree_lookup(roots, folder);
        const char *path = beside ? source + strlen(beside->source) - strlen(beside->path) : NULL;
        if (path != NULL && !checkout_has(search->base, source) &&
            !path_exists(search->packages, path))
            add_copy(search, source, path, false);
    }
}

/* Only the base's names count, or a change could replace any package with one of its own. */
void find_python_copies(const CopySearch *search)
{
    g_autoptr(GTree) importables = list_importables(search->base);
    g_autoptr(GTree) taken = string_map_new(NULL);
    for (Likeness wanted = CURRENT; wanted > UNRELATED; wanted--) {
        FOR_EACH_NODE(node, importables)
            find_importable(search, g_tree_node_key(node), wanted, taken);
    }
    if (search->copies->len > 0)
        add_new_neighbours(search);
}

/* The base's manifests in the folders that the change touches. */
static GPtrArray *list_changed_manifests(const CopySearch *search)
{
    GPtrArray *manifests = g_ptr_array_new();
    FOR_EACH_NODE(node, search->base->files) {
        const CheckoutFile *manifest = g_tree_node_value(node);
        if (strchr(manifest->path, '/') == NULL ||
            !strings_contain(STRINGS("package.json", "composer.json"), path_name(manifest->path)))
            continue;
        g_autofree char *folder = g_path_get_dirname(manifest->path);
        g_autoptr(GTree) files = string_map_new(NULL);
        list_source_files(search->head, folder, files);
        list_source_files(search->base, folder, files);
        bool changed = false;
        FOR_EACH_NODE(file, files) {
            const CheckoutFile *old = g_tree_lookup(search->base->files, g_tree_node_key(file));
            changed = changed || old == NULL || !has_id(search->head, old->path, &old->id);
        }
        if (changed)
            g_ptr_array_add(manifests, manifest->path);
    }
    return manifests;
}

static bool has_build_output(const CopySearch *search, const char *source, const char *path)
{
    FOR_EACH_STRING(name, STRINGS("dist", "lib", "build", "out")) {
        g_autofree char *own = path_patterns_join(source, name);
        if (!checkout_has(search->base, own) && has_match(search, path, STRINGS(name)))
            return true;
    }
    return false;
}

/* A package that is linked, as a workspace's are, is no copy: no link is followed here. */
void find_package_copies(const CopySearch *search)
{
    g_autoptr(GPtrArray) manifests = list_changed_manifests(search);
    g_autoptr(GPtrArray) installed = paths_new();
    if (manifests->len > 0)
        path_patterns_expand(search->packages, "",
                             STRINGS("*/package.json", "@*/*/package.json", "*/*/composer.json",
                                     ".pnpm/*file+*/node_modules/*/package.json",
                                     ".pnpm/*file+*/node_modules/@*/*/package.json"),
                             installed);
    FOR_EACH(const char, candidate, installed) {
        ObjectId id;
        if (!is_from_repository(search, candidate, &id))
            continue;
        g_autofree char *path = g_path_get_dirname(candidate);
        FOR_EACH(const char, manifest, manifests) {
            g_autofree char *source = g_path_get_dirname(manifest);
            if (is_on_a_side(search, manifest, &id))
                add_copy(search, source, path, has_build_output(search, source, path));
        }
    }
}
