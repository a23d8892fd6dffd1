#include "gate/git/worktree.h"

#include <git2/sys/repository.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/text.h"
#include "gate/git/commit.h"
#include "gate/git/libgit2.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)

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

/* Leaves out other repositories that lie in the tree, and files that a sparse checkout hides. */
static int filter_path(const char *path, G_GNUC_UNUSED const char *pathspec, void *data)
{
    if (cancel_requested())
        return GIT_EUSER;
    const git_index_entry *entry = git_index_get_bypath(data, path, 0);
    return g_str_has_suffix(path, "/") ||
           (entry != NULL && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0);
}

/* The user's index spares hashing every file. It is read and never written. */
static git_index *open_index(View *view, const git_tree *head)
{
    git_index *index = NULL;
    if (access(view_source_index(view), R_OK) == 0 &&
        git_index_open(&index, view_source_index(view)) == 0)
        return index;
    if (git_index_new(&index) == 0 && git_index_read_tree(index, head) != 0)
        g_clear_pointer(&index, git_index_free);
    return index;
}

static int write_working_tree(View *view, const git_tree *head, git_oid *written)
{
    g_autoptr(git_repository) repository = NULL;
    g_autoptr(git_config) settings = NULL;
    g_autoptr(git_index) index = open_index(view, head);
    if (index == NULL || libgit2_open_view(&repository, view_directory(view)) != 0 ||
        git_repository_config(&settings, repository) != 0 ||
        git_repository_set_workdir(repository, view_checkout(view), false) != 0)
        return GIT_ERROR;
    copy_settings(view, repository, settings);
    git_repository_set_index(repository, index);
    const git_strarray everything = {0};
    int result = git_index_add_all(index, &everything, GIT_INDEX_ADD_DEFAULT, filter_path, index);
    return result != 0 ? result : git_index_write_tree_to(written, index, repository);
}

bool worktree_snapshot(View *view, const ObjectId *head, ObjectId *made, GError **error)
{
    if (view_checkout(view) == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "--worktree needs a checkout, and this repository has none");
    g_autoptr(git_tree) tree = view_lookup_tree(view, head, error);
    git_oid written;
    if (tree == NULL || !libgit2_check(write_working_tree(view, tree, &written), error,
                                       "cannot read the working tree %s", view_checkout(view)))
        return false;
    if (git_oid_equal(&written, git_tree_id(tree))) {
        *made = *head;
        return true;
    }
    ObjectId id = object_id_of(&written);
    return commit_with_tree(view, head, &id, made, error);
}
