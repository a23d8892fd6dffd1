#include "gate/git/index.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/git/libgit2.h"
#include "gate/git/program.h"

#define PLAIN_COPY "plain-index"

/* Git distrusts the entries that are as new as their index, so its time matters. */
static bool copy_with_time(const char *from, const char *folder, const char *name, GError **error)
{
    g_autofree char *to = g_build_filename(folder, name, NULL);
    struct stat status;
    if (stat(from, &status) != 0)
        return fail_errno(error, "cannot read %s", from);
    g_autoptr(Blob) content = file_read(from, GIB, error);
    return content != NULL && file_write(to, content->bytes, content->size, error) &&
           (utimensat(AT_FDCWD, to, (struct timespec[]){status.st_mtim, status.st_mtim}, 0) == 0 ||
            fail_errno(error, "cannot write %s", to));
}

bool index_copy(const View *view, const char *git_directory, const char *name, GError **error)
{
    g_autofree char *own = g_path_get_dirname(view_source_index(view));
    g_autoptr(GPtrArray) names = file_list(own, NULL);
    FOR_EACH(const char, part, names) {
        g_autofree char *path = g_build_filename(own, part, NULL);
        if (g_str_has_prefix(part, "sharedindex.") &&
            !copy_with_time(path, git_directory, part, error))
            return false;
    }
    return copy_with_time(view_source_index(view), git_directory, name, error);
}

/* libgit2 reads only the plain form, and that is what Git writes when it has no settings. */
static git_index *load_through_git(const View *view, GError **error)
{
    g_autofree char *copy = g_build_filename(view_directory(view), PLAIN_COPY, NULL);
    const Strings rewrite = STRINGS("-C", view_checkout(view), "--work-tree=.", "update-index",
                                    "--no-split-index", "--force-write-index");
    git_index *index = NULL;
    if (index_copy(view, view_directory(view), PLAIN_COPY, error) &&
        program_run_git(view, rewrite, copy, NULL, error))
        libgit2_check(git_index_open(&index, copy) == 0 ? 0 : GIT_ERROR, error, "its copy");
    if (index == NULL)
        g_prefix_error(error, "cannot read the index %s; see what `git status` says of it: ",
                       view_source_index(view));
    return index;
}

git_index *index_load(const View *view, GError **error)
{
    if (view_checkout(view) == NULL || access(view_source_index(view), F_OK) != 0)
        return fail_null(error, GATE_ERROR_NOT_FOUND, "there is no index");
    git_index *index = NULL;
    return git_index_open(&index, view_source_index(view)) == 0 ? index
                                                                : load_through_git(view, error);
}

char *index_list_blobs(const View *view, GError **error)
{
    g_autoptr(git_index) index = index_load(view, error);
    if (index == NULL)
        return NULL;
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        if (entry->mode != FILE_SUBMODULE)
            g_string_append_printf(lines, "%s\n", object_id_of(&entry->id).hex);
    }
    return g_string_free(lines, FALSE);
}
