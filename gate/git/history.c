#include "gate/git/history.h"

#include "gate/base/cancel.h"
#include "gate/git/commit.h"
#include "gate/git/fetch.h"
#include "gate/git/libgit2.h"
#include "gate/git/tree.h"

#define FETCH_REMEDY "fetch the whole history (`git fetch --unshallow`, or `fetch-depth: 0`)"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_oidarray, git_oidarray_dispose)

/* The commits at which a shallow clone is cut off. Empty for a whole clone. */
static GTree *load_shallow_commits(View *view)
{
    GTree *shallow = string_map_new(NULL);
    g_auto(GStrv) ids = view_shallow_commits(view);
    FOR_EACH_STRING(id, ids)
        string_map_put(shallow, id, NULL);
    return shallow;
}

/* Newer libgit2 shows a cut-off commit as having no parents, and the walk ends as if all were well.
 */
static bool check_not_cut(View *view, GTree *shallow, const ObjectId *id, GError **error)
{
    if (!string_map_has(shallow, id->hex))
        return true;
    g_autoptr(git_commit) commit = view_lookup_commit(view, id, error);
    return commit != NULL && (strstr(git_commit_raw_header(commit), "\nparent ") == NULL ||
                              fail(error, GATE_ERROR_NOT_FOUND,
                                   "this clone is cut off at %.7s; " FETCH_REMEDY, id->hex));
}

static bool check_walk(int result, GError **error)
{
    if (result == GIT_ENOTFOUND)
        return fail(error, GATE_ERROR_NOT_FOUND,
                    "a commit of the change is missing from this clone; " FETCH_REMEDY);
    return result == GIT_ITEROVER || libgit2_check(result, error, "cannot list the commits");
}

static bool list_commits(View *view, Change *change, GError **error)
{
    git_oid head = oid_of(&change->head);
    git_oid base = oid_of(&change->base);
    g_autoptr(git_revwalk) walk = NULL;
    int result = git_revwalk_new(&walk, view_repository(view));
    if (result == 0)
        result = git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE);
    if (result == 0)
        result = git_revwalk_push(walk, &head);
    if (result == 0 && object_id_is_set(&change->base))
        result = git_revwalk_hide(walk, &base);
    g_autoptr(GTree) shallow = load_shallow_commits(view);
    for (git_oid oid; result == 0 && (result = git_revwalk_next(&oid, walk)) == 0;) {
        ObjectId id = object_id_of(&oid);
        if (!cancel_check(error) || !check_not_cut(view, shallow, &id, error))
            return false;
        g_array_append_val(change->commits, id);
    }
    return check_walk(result, error);
}

/* Git merges against all the merge bases joined. Compared with only one of them, a change could
 * undo what another one brought without that showing. */
static bool join_merge_bases(View *view, const git_oidarray *bases, ObjectId *joined,
                             GError **error)
{
    *joined = object_id_of(&bases->ids[0]);
    for (size_t i = 1; i < bases->count; i++) {
        const ObjectId so_far = *joined;
        const ObjectId next = object_id_of(&bases->ids[i]);
        bool conflict = false;
        if (!commit_merge_pair(view, &so_far, &next, joined, &conflict, error))
            return false;
        if (conflict)
            return fail(error, GATE_ERROR_NOT_FOUND,
                        "the head and the base have several merge bases, which conflict, so what "
                        "the change does is unclear; merge the base into the branch");
    }
    return true;
}

static bool find_merge_base(View *view, Change *change, GError **error)
{
    if (object_id_equal(&change->base, &change->head)) {
        change->merge_base = change->base;
        return true;
    }
    git_oid head = oid_of(&change->head);
    git_oid base = oid_of(&change->base);
    g_auto(git_oidarray) bases = {0};
    int result = git_merge_bases(&bases, view_repository(view), &base, &head);
    if (result < 0 && (result == GIT_ENOTFOUND || git_repository_is_shallow(view_repository(view))))
        return fail(error, GATE_ERROR_NOT_FOUND,
                    "the base %.7s and the head %.7s share no history in this clone; check --base, "
                    "or " FETCH_REMEDY,
                    change->base.hex, change->head.hex);
    return libgit2_check(result, error, "cannot find the merge base") &&
           join_merge_bases(view, &bases, &change->merge_base, error);
}

static Change *change_new(ChangeKind kind, const ObjectId *head)
{
    Change *change = g_new0(Change, 1);
    change->kind = kind;
    change->head = *head;
    change->commits = g_array_new(FALSE, FALSE, sizeof(ObjectId));
    return change;
}

/* Appends the ancestors of `tip` that are not in `seen`, parents first, and adds them to it. False
 * if the clone lacks one of them. */
static bool list_unseen(View *view, const ObjectId *tip, GTree *seen, GArray *found)
{
    typedef struct {
        ObjectId id;
        unsigned next_parent;
    } Step;
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_append_vals(path, &(Step){*tip}, 1);
    string_map_add(seen, tip->hex);
    bool whole = true;
    while (path->len > 0) {
        Step *last = &g_array_index(path, Step, path->len - 1);
        Step parent = {0};
        if (!fetch_find_parent(view, &last->id, last->next_parent++, &parent.id)) {
            whole &= fetch_has_commit(view, &last->id);
            g_array_append_val(found, last->id);
            g_array_set_size(path, path->len - 1);
        } else if (string_map_add(seen, parent.id.hex)) {
            g_array_append_val(path, parent);
        }
    }
    return whole;
}

/* libgit2 looks past the base, and so fails near the end of a shallow clone, though a commit on
 * top of the base may need nothing that is missing. */
static bool list_commits_on_top(View *view, Change *change)
{
    ObjectId parent;
    if (!fetch_is_shallow(view) || !fetch_find_parent(view, &change->head, 0, &parent) ||
        !object_id_equal(&parent, &change->base) || !fetch_has_commit(view, &parent))
        return false;
    g_autoptr(GTree) seen = string_map_new(NULL);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(ObjectId));
    string_map_add(seen, change->base.hex);
    if (fetch_find_parent(view, &change->head, 1, &parent))
        list_unseen(view, &change->base, seen, found);
    g_array_set_size(found, 0);
    if (!list_unseen(view, &change->head, seen, found))
        return false;
    change->merge_base = change->base;
    g_array_append_vals(change->commits, found->data, found->len);
    return true;
}

static bool find_commits(View *view, Change *change, GError **error)
{
    return list_commits_on_top(view, change) ||
           (find_merge_base(view, change, error) &&
            (object_id_equal(&change->merge_base, &change->head) ||
             list_commits(view, change, error)));
}

Change *history_load_change(View *view, const ObjectId *base, const ObjectId *head, GError **error)
{
    g_autoptr(Change) change = change_new(CHANGE_PULL, head);
    change->base = *base;
    change->base_name = g_strndup(base->hex, OBJECT_ID_SHORT);
    if (!find_commits(view, change, error))
        return NULL;
    change->files = tree_diff(view, &change->merge_base, head, error);
    if (change->files == NULL)
        return NULL;
    tree_find_renames(view, change->files);
    return g_steal_pointer(&change);
}

Change *history_load_snapshot(View *view, const ObjectId *head, ChangeKind kind, GError **error)
{
    g_autoptr(Change) change = change_new(kind, head);
    if (kind == CHANGE_SNAPSHOT)
        g_array_append_val(change->commits, *head);
    else if (!list_commits(view, change, error))
        return NULL;
    change->files = tree_diff(view, NULL, head, error);
    return change->files != NULL ? g_steal_pointer(&change) : NULL;
}
