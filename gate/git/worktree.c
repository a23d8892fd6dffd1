#include "gate/git/worktree.h"

#include <git2/sys/repository.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/git/commit.h"
#include "gate/git/index.h"
#include "gate/git/libgit2.h"
#include "gate/git/submodule.h"
#include "gate/git/tree.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)

typedef struct {
    git_repository *repository;
    git_tree *head;
    git_index *index;
    GPtrArray *submodules; /* TreeFile, which are kept out of `index` */
} Worktree;

static void worktree_clear(Worktree *self)
{
    g_clear_pointer(&self->submodules, g_ptr_array_unref);
    git_index_free(self->index);
    git_tree_free(self->head);
    git_repository_free(self->repository);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worktree, worktree_clear)

/* The few settings that decide what `git add -A` would commit. */
static void copy_settings(View *view, git_repository *repository, git_config *settings)
{
    g_autofree char *home = g_build_filename(g_get_home_dir(), ".gitconfig", NULL);
    g_autofree char *xdg = g_build_filename(g_get_user_config_dir(), "git/config", NULL);
    g_autofree char *local = g_build_filename(view_source_git_directory(view), "config", NULL);
    g_autofree char *excludes = g_build_filename(g_get_user_config_dir(), "git/ignore", NULL);
    FOR_EACH_STRING(path, STRINGS(xdg, home, local)) {
        g_autoptr(git_config) file = NULL;
        if (git_config_open_ondisk(&file, path) != 0)
            continue;
        FOR_EACH_STRING(key, STRINGS("core.autocrlf", "core.filemode", "core.excludesfile")) {
            git_buf value = {0};
            if (git_config_get_string_buf(&value, file, key) != 0)
                continue;
            if (!text_equal(key, "core.excludesfile"))
                git_config_set_string(settings, key, value.ptr);
            else if (value.ptr[0] == '~')
                text_setf(&excludes, "%s%s", g_get_home_dir(), value.ptr + 1);
            else
                text_set(&excludes, value.ptr);
            git_buf_dispose(&value);
        }
    }
    git_config_set_string(settings, "core.excludesfile", excludes);
    g_autofree char *from = g_build_filename(view_source_git_directory(view), "info/exclude", NULL);
    g_autofree char *to = g_build_filename(git_repository_path(repository), "info/exclude", NULL);
    g_autoptr(Blob) rules = file_read(from, MIB, NULL);
    if (rules != NULL)
        file_write(to, rules->bytes, rules->size, NULL);
}

static bool check_reading(int result, const View *view, GError **error)
{
    return libgit2_check(result, error, "cannot read the working tree %s", view_checkout(view));
}

static int open_repository(git_repository **repository, View *view)
{
    g_autoptr(git_config) settings = NULL;
    if (libgit2_open_view(repository, view_directory(view)) != 0 ||
        git_repository_config(&settings, *repository) != 0 ||
        git_repository_set_workdir(*repository, view_checkout(view), false) != 0)
        return GIT_ERROR;
    copy_settings(view, *repository, settings);
    return 0;
}

/* Only the user's index knows of ignored files that were added, and of a sparse checkout. */
static bool load_index(Worktree *self, View *view, GError **error)
{
    if (access(view_source_index(view), F_OK) == 0)
        return (self->index = index_load(view, error)) != NULL;
    return check_reading(git_index_new(&self->index), view, error) &&
           check_reading(git_index_read_tree(self->index, self->head), view, error);
}

static bool worktree_open(Worktree *self, View *view, const ObjectId *head, GError **error)
{
    return (self->head = view_lookup_tree(view, head, error)) != NULL &&
           check_reading(open_repository(&self->repository, view), view, error) &&
           load_index(self, view, error) &&
           check_reading(git_repository_set_index(self->repository, self->index), view, error);
}

static bool is_sparse(const git_index_entry *entry)
{
    return entry != NULL && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
}

/* libgit2 would open them with their own settings, and see no more than their commits. */
static void set_submodules_aside(Worktree *self)
{
    self->submodules = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    for (size_t i = 0; i < git_index_entrycount(self->index); i++) {
        const git_index_entry *entry = git_index_get_byindex(self->index, i);
        if (entry->mode != FILE_SUBMODULE || is_sparse(entry))
            continue;
        const TreeFile file = {g_strdup(entry->path), object_id_of(&entry->id), FILE_SUBMODULE};
        g_ptr_array_add(self->submodules, g_memdup2(&file, sizeof file));
    }
    FOR_EACH(const TreeFile, file, self->submodules)
        git_index_remove_bypath(self->index, file->path);
}

static bool is_folder(const View *view, const char *path)
{
    g_autofree char *full = g_build_filename(view_checkout(view), path, NULL);
    return g_file_test(full, G_FILE_TEST_IS_DIR) && !g_file_test(full, G_FILE_TEST_IS_SYMLINK);
}

/* `inner` stays NULL if the submodule is not checked out. Otherwise `commit` becomes its HEAD. */
static bool open_submodule(const View *view, const char *path, View **inner, ObjectId *commit,
                           GError **error)
{
    g_autofree char *folder = g_build_filename(view_checkout(view), path, NULL);
    if (!path_exists(folder, ".git"))
        return true;
    *inner = submodule_open_checked_out(view, path);
    return (*inner != NULL && text_equal(view_checkout(*inner), folder) &&
            view_resolve(*inner, "HEAD", commit, NULL)) ||
           fail(error, GATE_ERROR_INPUT,
                "cannot read the submodule %s; see what `git status` says there", folder);
}

/* Leaves out other repositories that lie in the tree, and files that a sparse checkout hides. */
static int filter_path(const char *path, G_GNUC_UNUSED const char *pathspec, void *data)
{
    if (cancel_requested())
        return GIT_EUSER;
    return g_str_has_suffix(path, "/") || is_sparse(git_index_get_bypath(data, path, 0));
}

static bool snapshot(const View *top, View *view, const ObjectId *head, ObjectId *made,
                     GError **error);

static bool add_submodule(const View *top, View *view, git_index *index, const TreeFile *file,
                          GError **error)
{
    g_autoptr(View) inner = NULL;
    ObjectId head = file->id;
    if (!open_submodule(view, file->path, &inner, &head, error))
        return false;
    ObjectId made = head;
    if (inner != NULL &&
        (!snapshot(top, inner, &head, &made, error) ||
         (!object_id_equal(&made, &head) && !submodule_remember(top, inner, error))))
        return false;
    const git_index_entry entry = {.path = file->path, .mode = FILE_SUBMODULE, .id = oid_of(&made)};
    return check_reading(git_index_add(index, &entry), view, error);
}

static bool snapshot(const View *top, View *view, const ObjectId *head, ObjectId *made,
                     GError **error)
{
    g_auto(Worktree) self = {0};
    if (!worktree_open(&self, view, head, error))
        return false;
    set_submodules_aside(&self);
    if (!check_reading(git_index_add_all(self.index, &(git_strarray){0}, GIT_INDEX_ADD_DEFAULT,
                                         filter_path, self.index),
                       view, error))
        return false;
    FOR_EACH(const TreeFile, file, self.submodules) {
        if (is_folder(view, file->path) && !add_submodule(top, view, self.index, file, error))
            return false;
    }
    git_oid written;
    if (!check_reading(git_index_write_tree_to(&written, self.index, self.repository), view, error))
        return false;
    *made = *head;
    ObjectId tree = object_id_of(&written);
    return git_oid_equal(&written, git_tree_id(self.head)) ||
           commit_with_tree(view, head, &tree, made, error);
}

bool worktree_snapshot(View *view, const ObjectId *head, ObjectId *made, GError **error)
{
    if (view_checkout(view) == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "--worktree needs a checkout, and this repository has none");
    return snapshot(view, view, head, made, error);
}

static int find_staged(const Worktree *self, bool *found)
{
    g_autoptr(git_diff) diff = NULL;
    int result = git_diff_tree_to_index(&diff, self->repository, self->head, self->index, NULL);
    *found = result == 0 && git_diff_num_deltas(diff) > 0;
    return result;
}

/* Ends the comparison at the first difference. */
static int note_unstaged(G_GNUC_UNUSED const git_diff *so_far, const git_diff_delta *delta,
                         G_GNUC_UNUSED const char *pathspec, void *index)
{
    return filter_path(delta->new_file.path, NULL, index) > 0 ? 1 : GIT_EUSER;
}

static int find_unstaged(const Worktree *self, bool *found)
{
    const git_diff_options options = {GIT_DIFF_OPTIONS_VERSION,
                                      GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS,
                                      .notify_cb = note_unstaged, .payload = self->index};
    g_autoptr(git_diff) diff = NULL;
    int result = git_diff_index_to_workdir(&diff, self->repository, self->index, &options);
    *found = result == GIT_EUSER;
    return *found ? 0 : result;
}

static bool submodule_differs(View *view, const TreeFile *file, bool *differs, GError **error)
{
    g_autoptr(View) inner = NULL;
    ObjectId head = file->id;
    if (!open_submodule(view, file->path, &inner, &head, error))
        return false;
    *differs = !is_folder(view, file->path) || !object_id_equal(&head, &file->id);
    return *differs || inner == NULL || worktree_differs(inner, &head, differs, error);
}

bool worktree_differs(View *view, const ObjectId *head, bool *differs, GError **error)
{
    g_auto(Worktree) self = {0};
    if (!worktree_open(&self, view, head, error) ||
        !check_reading(find_staged(&self, differs), view, error))
        return false;
    set_submodules_aside(&self);
    if (!*differs && !check_reading(find_unstaged(&self, differs), view, error))
        return false;
    FOR_EACH(const TreeFile, file, self.submodules) {
        if (!*differs && !submodule_differs(view, file, differs, error))
            return false;
    }
    return true;
}

void worktree_keep_ignored(View *view, GPtrArray *paths)
{
    g_autoptr(git_repository) repository = NULL;
    bool readable = paths->len > 0 && open_repository(&repository, view) == 0;
    for (unsigned i = paths->len; i-- > 0;) {
        int ignored = false;
        if (!readable || git_ignore_path_is_ignored(&ignored, repository, paths->pdata[i]) != 0 ||
            !ignored)
            g_ptr_array_remove_index(paths, i);
    }
}
