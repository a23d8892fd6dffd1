#include "gate/git/fetch.h"

#include <stdio.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/git/libgit2.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_buf, git_buf_dispose)

static char *source_setting(const View *view, const char *name)
{
    if (view_source_git_directory(view) == NULL)
        return NULL;
    g_autofree char *path = g_build_filename(view_source_git_directory(view), "config", NULL);
    g_autoptr(git_config) config = NULL;
    g_auto(git_buf) value = {0};
    bool found = git_config_open_ondisk(&config, path) == 0 &&
                 git_config_get_string_buf(&value, config, name) == 0;
    return found ? g_strdup(value.ptr) : NULL;
}

char *fetch_origin_url(const View *view)
{
    return source_setting(view, "remote.origin.url");
}

bool fetch_is_shallow(const View *view)
{
    return path_exists(view_directory(view), "shallow");
}

bool fetch_is_partial(const View *view)
{
    g_autofree char *filter = source_setting(view, "remote.origin.partialclonefilter");
    return filter != NULL;
}

bool fetch_has_commit(View *view, const ObjectId *commit)
{
    g_autoptr(git_commit) found =
        object_id_is_set(commit) ? view_lookup_commit(view, commit, NULL) : NULL;
    return found != NULL;
}

static bool move_packs(const View *from, const View *to, GError **error)
{
    g_autofree char *folder = g_build_filename(view_directory(from), "objects/pack", NULL);
    g_autoptr(GPtrArray) names = file_list(folder, error);
    FOR_EACH(const char, name, names) {
        g_autofree char *source = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_build_filename(view_directory(to), "objects/pack", name, NULL);
        if (rename(source, target) != 0)
            return fail_errno(error, "cannot move %s", source);
    }
    return names != NULL;
}

/* Newer libgit2 hides the parents of a commit that is listed as cut off; its header still has them.
 */
bool fetch_find_parent(View *view, const ObjectId *id, unsigned index, ObjectId *parent)
{
    g_autoptr(git_commit) commit = object_id_is_set(id) ? view_lookup_commit(view, id, NULL) : NULL;
    g_auto(GStrv) lines =
        commit != NULL ? g_strsplit(git_commit_raw_header(commit), "\n", -1) : NULL;
    FOR_EACH_STRING(line, lines) {
        if (g_str_has_prefix(line, "parent ") && index-- == 0)
            return object_id_parse(parent, line + strlen("parent "));
    }
    return false;
}

static bool lacks_a_parent(View *view, const ObjectId *id)
{
    ObjectId parent;
    for (unsigned i = 0; fetch_find_parent(view, id, i, &parent); i++) {
        if (!fetch_has_commit(view, &parent))
            return true;
    }
    return false;
}

static void keep_shallow_commits(View *view, const View *listing, GString *shallow)
{
    g_auto(GStrv) lines = view_shallow_commits(listing);
    FOR_EACH_STRING(line, lines) {
        ObjectId id;
        if (object_id_parse(&id, line) && lacks_a_parent(view, &id))
            g_string_append_printf(shallow, "%s\n", id.hex);
    }
}

/* Takes over what `fetched` holds. History is now cut off only where neither of them goes on. */
static bool import_packs(View *view, const View *fetched, GError **error)
{
    if (!move_packs(fetched, view, error) || !view_reload(view, error))
        return false;
    g_autoptr(GString) shallow = g_string_new(NULL);
    keep_shallow_commits(view, view, shallow);
    keep_shallow_commits(view, fetched, shallow);
    g_autofree char *path = g_build_filename(view_directory(view), "shallow", NULL);
    bool written = shallow->len > 0 ? file_write(path, shallow->str, shallow->len, error)
                                    : file_remove_tree(path, error);
    return written && view_reload(view, error);
}

/* Where the ref goes in the view; NULL if there is none, or no ref could have that name. */
static char *destination_ref(const FetchTarget *wanted)
{
    int valid = 0;
    if (wanted->ref != NULL)
        git_reference_name_is_valid(&valid, wanted->ref);
    return valid ? g_strconcat("refs/gate/", wanted->ref, NULL) : NULL;
}

static bool fetch_refs(View *view, const Remote *remote, FetchTarget *wanted, size_t count,
                       int depth, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *destination = destination_ref(&wanted[i]);
        g_autofree char *refspec = g_strconcat("+", wanted[i].ref, ":", destination, NULL);
        if (destination != NULL)
            g_strv_builder_add(builder, refspec);
    }
    g_auto(GStrv) refspecs = g_strv_builder_end(builder);
    if (refspecs[0] != NULL && !remote_fetch(view, remote, (Strings)refspecs, depth, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *destination = destination_ref(&wanted[i]);
        if (destination != NULL && !object_id_is_set(&wanted[i].commit))
            view_resolve(view, destination, &wanted[i].commit, NULL);
    }
    return true;
}

/* For a commit that its ref has moved away from. Not every server gives one out by its id. */
static bool fetch_by_id(View *view, const Remote *remote, const ObjectId *commit, int depth,
                        GError **error)
{
    if (!object_id_is_set(commit) || fetch_has_commit(view, commit))
        return true;
    g_autofree char *refspec = g_strdup_printf("+%s:refs/gate/%s", commit->hex, commit->hex);
    remote_fetch(view, remote, STRINGS(refspec), depth, NULL);
    return fetch_has_commit(view, commit) ||
           remote_fetch(view, remote, STRINGS("+refs/heads/*:refs/gate/all/*"), depth, error);
}

static bool fetch_into(View *view, const Remote *remote, FetchTarget *wanted, size_t count,
                       int depth, GError **error)
{
    bool fetched = fetch_refs(view, remote, wanted, count, depth, error);
    for (size_t i = 0; fetched && i < count; i++)
        fetched = fetch_by_id(view, remote, &wanted[i].commit, depth, error);
    return fetched;
}

bool fetch_commits(View *view, const Remote *remote, FetchTarget *wanted, size_t count, int depth,
                   GError **error)
{
    if (view_source_git_directory(view) != NULL && !fetch_is_shallow(view) &&
        !fetch_is_partial(view))
        return fetch_into(view, remote, wanted, count, DEPTH_FULL, error);
    /* A server leaves out all that belongs to the commits that we say we have. An incomplete clone
     * must not say so, and fetches through a repository that has nothing. */
    g_autoptr(View) empty = view_create_empty(error);
    return empty != NULL && fetch_into(empty, remote, wanted, count, depth, error) &&
           import_packs(view, empty, error);
}

bool fetch_everything(View *view, const Remote *remote, GError **error)
{
    Strings refspecs = STRINGS("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*",
                               "+HEAD:refs/remotes/origin/HEAD");
    if (!remote_fetch(view, remote, refspecs, DEPTH_FULL, error))
        return false;
    ObjectId head;
    if (!view_resolve(view, "refs/remotes/origin/HEAD", &head, NULL))
        return true;
    git_oid oid = oid_of(&head);
    return libgit2_check(git_repository_set_head_detached(view_repository(view), &oid), error,
                         "cannot note the default branch of %s", remote->name);
}
