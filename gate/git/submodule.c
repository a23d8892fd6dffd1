#include "gate/git/submodule.h"

#include <stdlib.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/git/libgit2.h"

/* A submodule's name is a path, and may lie within another's `modules`. */
enum { SEARCH_DEPTH_LIMIT = 32 };

View *submodule_open_checked_out(const View *top, const char *path)
{
    if (view_checkout(top) == NULL)
        return NULL;
    g_autofree char *folder = g_build_filename(view_checkout(top), path, NULL);
    g_autofree char *real = realpath(folder, NULL);
    return text_equal(real, folder) && path_exists(folder, ".git") ? view_create(folder, NULL)
                                                                   : NULL;
}

static bool has_object(const char *repository, const ObjectId *id)
{
    g_autofree char *folder = g_build_filename(repository, "objects", NULL);
    g_autoptr(git_odb) objects = NULL;
    const git_oid oid = oid_of(id);
    return git_odb_open(&objects, folder) == 0 && git_odb_exists(objects, &oid);
}

/* The repository in or below `folder` that has the commit, or NULL. */
static char *search(const char *folder, const ObjectId *commit, unsigned depth)
{
    bool is_repository = path_exists(folder, "HEAD") && path_exists(folder, "objects");
    if (is_repository && has_object(folder, commit))
        return g_strdup(folder);
    g_autoptr(GPtrArray) names = depth < SEARCH_DEPTH_LIMIT ? file_list(folder, NULL) : NULL;
    FOR_EACH(const char, name, names) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        char *found =
            !is_repository || text_equal(name, "modules") ? search(inner, commit, depth + 1) : NULL;
        if (found != NULL)
            return found;
    }
    return NULL;
}

static char *search_modules(const char *git_directory, const ObjectId *commit)
{
    if (git_directory == NULL)
        return NULL;
    g_autofree char *modules = g_build_filename(git_directory, "modules", NULL);
    return search(modules, commit, 0);
}

View *submodule_open(const View *top, const char *path, const ObjectId *commit)
{
    g_autoptr(View) checked_out = submodule_open_checked_out(top, path);
    if (checked_out != NULL && has_object(view_directory(checked_out), commit))
        return g_steal_pointer(&checked_out);
    g_autofree char *remembered = search_modules(view_directory(top), commit);
    if (remembered != NULL)
        return view_open(remembered, NULL);
    /* A linked worktree keeps its own beside its index. */
    g_autofree char *own =
        view_source_index(top) != NULL ? g_path_get_dirname(view_source_index(top)) : NULL;
    g_autofree char *kept =
        search_modules(own, commit) ?: search_modules(view_source_git_directory(top), commit);
    return kept != NULL ? view_create(kept, NULL) : NULL;
}

bool submodule_remember(const View *top, const View *submodule, GError **error)
{
    const char *target = view_directory(submodule);
    g_autofree char *modules = g_build_filename(view_directory(top), "modules", NULL);
    g_autofree char *link = g_build_filename(modules, path_name(target), NULL);
    return (g_mkdir_with_parents(modules, 0700) == 0 && symlink(target, link) == 0) ||
           fail_errno(error, "cannot make %s", link);
}
