#include "gate/git/reachable.h"

#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/base/text.h"
#include "gate/git/libgit2.h"
#include "gate/git/program.h"

struct ReachablePacks {
    const View *view;
    ObjectId shared;
    GMutex lock;
    GTree *folders; /* the revisions that were packed, to the folder with their pack */
};

ReachablePacks *reachable_packs_new(const View *view, const ObjectId *shared)
{
    ReachablePacks *packs = g_new(ReachablePacks, 1);
    *packs = (ReachablePacks){view, *shared, .folders = string_map_new(g_free)};
    return packs;
}

void reachable_packs_free(ReachablePacks *packs)
{
    g_tree_unref(packs->folders);
    g_free(packs);
}

/* Git stops at a revision that it lacks, such as a broken tag. */
static void append_if_present(GString *lines, git_odb *objects, const git_oid *oid)
{
    if (oid != NULL && git_odb_exists(objects, oid))
        g_string_append_printf(lines, "%s\n", object_id_of(oid).hex);
}

static char *list_shared(const ReachablePacks *packs, git_repository *repository, git_odb *objects)
{
    GString *lines = g_string_new(NULL);
    const git_oid shared = oid_of(&packs->shared);
    append_if_present(lines, objects, &shared);
    git_reference_iterator *tags = NULL;
    if (git_reference_iterator_glob_new(&tags, repository, "refs/tags/*") == 0) {
        for (git_reference *tag; git_reference_next(&tag, tags) == 0; git_reference_free(tag))
            append_if_present(lines, objects, git_reference_target(tag));
    }
    git_reference_iterator_free(tags);
    return g_string_free(lines, FALSE);
}

static char *list_own(const ObjectId *commit, const char *more, const char *shared,
                      git_odb *objects)
{
    GString *lines = g_string_new(NULL);
    git_oid oid = oid_of(commit);
    append_if_present(lines, objects, &oid);
    const Blob ids = blob_of_string("", more ?: "");
    for (Line line = {0}; text_next_line(&ids, &line);) {
        if (git_oid_fromstrn(&oid, line.start, line.length) == 0)
            append_if_present(lines, objects, &oid);
    }
    g_string_append_printf(lines, "--not\n%s", shared);
    return g_string_free(lines, FALSE);
}

/* libgit2 would compute every delta anew, where Git copies them. */
static const char *find_or_pack(ReachablePacks *packs, const char *revisions, GError **error)
{
    if (string_map_has(packs->folders, revisions))
        return g_tree_lookup(packs->folders, revisions);
    g_autofree char *folder = scratch_folder("pack", error);
    g_autofree char *start = folder != NULL ? g_build_filename(folder, "pack", NULL) : NULL;
    if (start == NULL ||
        !program_run_git(packs->view,
                         STRINGS("pack-objects", "--quiet", "--revs", "--non-empty", "--window=0",
                                 "--compression=1", "--delta-base-offset", "--missing=allow-any",
                                 start),
                         NULL, revisions, error))
        return NULL;
    string_map_put(packs->folders, revisions, folder);
    return g_steal_pointer(&folder);
}

static bool link_pack(ReachablePacks *packs, const char *revisions, const char *folder,
                      GError **error)
{
    const char *source = find_or_pack(packs, revisions, error);
    g_autoptr(GPtrArray) names = source != NULL ? file_list(source, error) : NULL;
    FOR_EACH(const char, name, names) {
        g_autofree char *from = g_build_filename(source, name, NULL);
        g_autofree char *to = g_build_filename(folder, name, NULL);
        if (chmod(from, 0444) != 0 || link(from, to) != 0)
            return fail_errno(error, "cannot make %s", to);
    }
    return names != NULL;
}

bool reachable_packs_link(ReachablePacks *packs, const ObjectId *commit, const char *more,
                          const char *folder, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packs->lock);
    g_autoptr(View) view = view_open(view_directory(packs->view), error);
    g_autoptr(git_odb) objects = NULL;
    if (view == NULL || !libgit2_check(git_repository_odb(&objects, view_repository(view)), error,
                                       "cannot read the repository"))
        return false;
    g_autofree char *shared = list_shared(packs, view_repository(view), objects);
    g_autofree char *own = list_own(commit, more, shared, objects);
    return link_pack(packs, shared, folder, error) && link_pack(packs, own, folder, error);
}
