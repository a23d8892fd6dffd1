#include "gate/git/tree.h"

#include "gate/base/path.h"
#include "gate/git/libgit2.h"

/* Compares two trees. Listing one is comparing it with nothing. */
typedef struct {
    View *view;
    GString *folder; /* "" or "a/b/" */
    GPtrArray *files;
    size_t visited;
} TreeWalk;

static bool compare_trees(TreeWalk *walk, const git_tree *before, const git_tree *after,
                          unsigned depth, GError **error);

static bool is_folder(const git_tree_entry *entry)
{
    return git_tree_entry_type(entry) == GIT_OBJECT_TREE;
}

static TreeFile file_of(const char *folder, const git_tree_entry *entry)
{
    if (entry == NULL)
        return (TreeFile){0};
    return (TreeFile){g_strconcat(folder, git_tree_entry_name(entry), NULL),
                      object_id_of(git_tree_entry_id(entry)),
                      (FileMode)git_tree_entry_filemode(entry)};
}

static TreeFile *file_new(const char *folder, const git_tree_entry *entry)
{
    TreeFile *file = g_new(TreeFile, 1);
    *file = file_of(folder, entry);
    return file;
}

static bool open_folder(TreeWalk *walk, const git_tree_entry *entry, git_tree **tree,
                        GError **error)
{
    if (entry == NULL ||
        git_tree_lookup(tree, view_repository(walk->view), git_tree_entry_id(entry)) == 0)
        return true;
    return libgit2_check(GIT_ERROR, error, "cannot read the folder %s", walk->folder->str);
}

static bool compare_entries(TreeWalk *walk, const git_tree_entry *before,
                            const git_tree_entry *after, unsigned depth, GError **error)
{
    if (before != NULL && after != NULL &&
        git_oid_equal(git_tree_entry_id(before), git_tree_entry_id(after)) &&
        git_tree_entry_filemode(before) == git_tree_entry_filemode(after))
        return true;
    /* A few small objects can describe billions of files. */
    if (++walk->visited > TREE_FILE_LIMIT || depth > TREE_DEPTH_LIMIT)
        return fail(error, GATE_ERROR_LIMIT,
                    "the tree has more than %d entries or %d levels of folders", TREE_FILE_LIMIT,
                    TREE_DEPTH_LIMIT);
    const git_tree_entry *either = after != NULL ? after : before;
    if (!is_folder(either)) {
        ChangedFile *file = g_new(ChangedFile, 1);
        file->before = file_of(walk->folder->str, before);
        file->after = file_of(walk->folder->str, after);
        file->path = after != NULL ? file->after.path : file->before.path;
        g_ptr_array_add(walk->files, file);
        return true;
    }
    size_t length = walk->folder->len;
    g_string_append_printf(walk->folder, "%s/", git_tree_entry_name(either));
    g_autoptr(git_tree) old_tree = NULL;
    g_autoptr(git_tree) new_tree = NULL;
    bool compared = open_folder(walk, before, &old_tree, error) &&
                    open_folder(walk, after, &new_tree, error) &&
                    compare_trees(walk, old_tree, new_tree, depth + 1, error);
    g_string_truncate(walk->folder, length);
    return compared;
}

static const git_tree_entry *entry_at(const git_tree *tree, size_t index)
{
    return tree != NULL ? git_tree_entry_byindex(tree, index) : NULL;
}

/* A tree that is out of order or repeats a name could show the checks one file and the tests
 * another. Git never writes one. */
static bool check_order(const TreeWalk *walk, const git_tree *tree, GError **error)
{
    for (size_t i = 1; entry_at(tree, i) != NULL; i++) {
        if (git_tree_entry_cmp(entry_at(tree, i - 1), entry_at(tree, i)) >= 0)
            return fail(error, GATE_ERROR_INPUT,
                        "the tree is malformed at %s%s (a name is repeated or out of order); "
                        "make the commit again with Git",
                        walk->folder->str, git_tree_entry_name(entry_at(tree, i)));
    }
    return true;
}

static bool compare_trees(TreeWalk *walk, const git_tree *before, const git_tree *after,
                          unsigned depth, GError **error)
{
    if (!check_order(walk, after, error))
        return false;
    for (size_t i = 0, j = 0;;) {
        const git_tree_entry *old = entry_at(before, i);
        const git_tree_entry *new = entry_at(after, j);
        if (old == NULL && new == NULL)
            return true;
        int order = old == NULL ? 1 : new == NULL ? -1 : git_tree_entry_cmp(old, new);
        if (!compare_entries(walk, order <= 0 ? old : NULL, order >= 0 ? new : NULL, depth, error))
            return false;
        i += order <= 0;
        j += order >= 0;
    }
}

GPtrArray *tree_diff(View *view, const ObjectId *before, const ObjectId *after, GError **error)
{
    g_autoptr(git_tree) old_tree = NULL;
    if (before != NULL && object_id_is_set(before) &&
        (old_tree = view_lookup_tree(view, before, error)) == NULL)
        return NULL;
    g_autoptr(git_tree) new_tree = view_lookup_tree(view, after, error);
    g_autoptr(GString) folder = g_string_new(NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)changed_file_free);
    TreeWalk walk = {view, folder, files};
    /* Git's order of entries is the byte order of their whole paths. */
    if (new_tree == NULL || !compare_trees(&walk, old_tree, new_tree, 0, error))
        return NULL;
    return g_steal_pointer(&files);
}

GPtrArray *tree_list(View *view, const ObjectId *commit, GError **error)
{
    g_autoptr(GPtrArray) added = tree_diff(view, NULL, commit, error);
    if (added == NULL)
        return NULL;
    GPtrArray *files = g_ptr_array_new_full(added->len, (GDestroyNotify)tree_file_free);
    FOR_EACH(ChangedFile, file, added) {
        g_ptr_array_add(files, g_memdup2(&file->after, sizeof file->after));
        file->after.path = NULL;
    }
    return files;
}

/* Leaves `entry` NULL if the path is absent; fails only if the tree cannot be read. */
static bool find_entry(View *view, const git_tree *root, const char *path, git_tree_entry **entry,
                       GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autoptr(git_tree) folder = NULL;
    const git_tree_entry *found = NULL;
    FOR_EACH_STRING(name, names) {
        if (found != NULL) {
            if (!is_folder(found))
                return true;
            git_oid oid = *git_tree_entry_id(found);
            g_clear_pointer(&folder, git_tree_free);
            if (git_tree_lookup(&folder, view_repository(view), &oid) != 0)
                return libgit2_check(GIT_ERROR, error, "cannot read the folders of %s", path);
        }
        found = git_tree_entry_byname(folder != NULL ? folder : root, name);
        if (found == NULL)
            return true;
    }
    return found == NULL || libgit2_check(git_tree_entry_dup(entry, found), error, "%s", path);
}

GPtrArray *tree_list_folder(View *view, const ObjectId *commit, const char *folder, GError **error)
{
    g_autoptr(git_tree) tree = view_lookup_tree(view, commit, error);
    g_autoptr(git_tree_entry) entry = NULL;
    if (tree == NULL || !find_entry(view, tree, folder, &entry, error))
        return NULL;
    bool is_top = text_empty(folder) || text_equal(folder, ".");
    if (!is_top)
        g_clear_pointer(&tree, git_tree_free);
    if (!is_top && entry != NULL && is_folder(entry)) {
        ObjectId id = object_id_of(git_tree_entry_id(entry));
        if ((tree = view_lookup_tree(view, &id, error)) == NULL)
            return NULL;
    }
    g_autofree char *prefix = is_top ? g_strdup("") : g_strconcat(folder, "/", NULL);
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    for (size_t i = 0; entry_at(tree, i) != NULL; i++) {
        if (!is_folder(entry_at(tree, i)))
            g_ptr_array_add(files, file_new(prefix, entry_at(tree, i)));
    }
    return files;
}

bool tree_has_folder(View *view, const ObjectId *commit, const char *folder)
{
    g_autoptr(git_tree) tree = view_lookup_tree(view, commit, NULL);
    g_autoptr(git_tree_entry) entry = NULL;
    return tree == NULL || !find_entry(view, tree, folder, &entry, NULL) ||
           (entry != NULL && is_folder(entry));
}

TreeFile *tree_find(View *view, const ObjectId *commit, const char *path, GError **error)
{
    g_autoptr(git_tree) tree = view_lookup_tree(view, commit, error);
    g_autoptr(git_tree_entry) entry = NULL;
    if (tree == NULL || !find_entry(view, tree, path, &entry, error))
        return NULL;
    if (entry == NULL || is_folder(entry))
        return fail_null(error, GATE_ERROR_NOT_FOUND, "commit %.7s has no file %s", commit->hex,
                         path);
    g_autofree char *folder = g_strndup(path, (size_t)(path_name(path) - path));
    return file_new(folder, entry);
}
