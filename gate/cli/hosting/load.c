/* Opens the repository and loads the change, fetching as little as will do. */
#include "gate/cli/hosting/revisions.h"
#include "gate/cli/hosting/upstream.h"
#include "gate/forge/github.h"
#include "gate/git/commit.h"
#include "gate/git/completeness.h"
#include "gate/git/history.h"
#include "gate/git/worktree.h"
#include "gate/render/escape.h"

/* Most changes, and what their base has gained since, are shorter than this. */
enum { FIRST_DEPTH = 100 };

typedef struct {
    Hosting *hosting;
    View *view;
    ChangeKind kind;
    Revision base, head;
    bool lacks_tip; /* the base is a branch, and no fetch has said where it is */
} Load;

static void load_clear(Load *load)
{
    revision_clear(&load->base);
    revision_clear(&load->head);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

/* Some events name only the pull request's number, and one names only its head. */
static bool complete_event(Hosting *hosting, GError **error)
{
    Event *event = &hosting->event;
    if (hosting->options->pr > 0)
        return hosting_load_pull(hosting, (unsigned)hosting->options->pr, error);
    bool has_base = event->pull.base_branch != NULL || object_id_is_set(&event->pull.base) ||
                    hosting->options->base != NULL;
    if (event->kind != EVENT_PULL ||
        (has_base && event->pull.number > 0 && object_id_is_set(&event->pull.head))) {
        hosting_refresh_pull(hosting);
        return true;
    }
    Forge *forge = hosting_forge(hosting, error);
    unsigned number = event->pull.number;
    return forge != NULL &&
           (number > 0 || github_find_pull(forge, &event->pull.head, &number, error)) &&
           hosting_load_pull(hosting, number, error);
}

/* A wrong option is worth stopping for. A forge that is down is not: the verdict can wait for it.
 */
static bool check_forge(Hosting *hosting, GError **error)
{
    return !hosting->options->post || hosting_forge(hosting, NULL) != NULL ||
           error_is(hosting->no_forge, GATE_ERROR_NETWORK) || hosting_forge(hosting, error) != NULL;
}

View *hosting_open_view(Hosting *hosting, GError **error)
{
    bool is_url = hosting_repo_is_url(hosting);
    g_autoptr(View) view =
        is_url ? view_create_empty(error) : hosting_view_of_clone(hosting, error);
    if (view == NULL)
        return NULL;
    if (!is_url)
        hosting_note_view(hosting, view);
    if (!check_forge(hosting, error) || !complete_event(hosting, error))
        return NULL;
    if (is_url && hosting->event.kind == EVENT_NONE) {
        g_auto(Upstream) upstream = upstream_of(hosting);
        if (!fetch_everything(view, &upstream.remote, error))
            return NULL;
    }
    return g_steal_pointer(&view);
}

static bool check_side(View *view, Revision *side, const char *role, GError **error)
{
    revision_resolve(side, view);
    if (fetch_has_commit(view, &side->commit))
        return true;
    g_autoptr(GError) cause = NULL;
    if (side->revision != NULL && !view_resolve(view, side->revision, &(ObjectId){0}, &cause) &&
        error_is(cause, GATE_ERROR_INPUT))
        return fail(error, GATE_ERROR_INPUT, "--%s: %s", role, cause->message);
    const char *shown = object_id_text(&side->commit) ?: side->name;
    if (shown == NULL)
        return fail(error, GATE_ERROR_NOT_FOUND,
                    "cannot tell which branch the change is meant for; give --base");
    if (text_equal(shown, "HEAD"))
        return fail(error, GATE_ERROR_NOT_FOUND,
                    "this branch has no commit yet, and gate reads commits; make one first");
    return fail(error, GATE_ERROR_NOT_FOUND,
                "the %s, `%s`, is not a commit of this repository; fetch it, or give another --%s",
                role, shown, role);
}

static bool is_about_a_branch(const Hosting *hosting)
{
    const Event *event = &hosting->event;
    return event->kind == EVENT_PUSH ||
           (event->kind == EVENT_NONE && event->name != NULL && hosting->options->post);
}

/* An event on the default branch that names no base stands for its last commit, not for nothing. */
static bool check_pushed_base(Load *load, GError **error)
{
    if (!is_about_a_branch(load->hosting) || load->hosting->options->base != NULL ||
        !object_id_equal(&load->base.commit, &load->head.commit))
        return true;
    revision_clear(&load->base);
    if (!fetch_find_parent(load->view, &load->head.commit, 0, &load->base.commit))
        return fail(error, GATE_ERROR_INPUT,
                    "%.7s is a first commit, with nothing to compare it with; use `gate scan`",
                    load->head.commit.hex);
    return check_side(load->view, &load->base, "base", error);
}

static Change *load_from_view(Load *load, GError **error)
{
    if (!check_side(load->view, &load->head, "head", error))
        return NULL;
    ObjectId head = load->head.commit;
    if (load->hosting->options->worktree &&
        !worktree_snapshot(load->view, &load->head.commit, &head, error))
        return NULL;
    if (load->kind != CHANGE_PULL)
        return history_load_snapshot(load->view, &head, load->kind, error);
    if (!check_side(load->view, &load->base, "base", error) || !check_pushed_base(load, error))
        return NULL;
    Change *change = history_load_change(load->view, &load->base.commit, &head, error);
    if (change != NULL && load->base.name != NULL)
        text_set(&change->base_name, load->base.name);
    return change;
}

static bool fetch_sides(Load *load, const Remote *remote, int depth, GError **error)
{
    FetchTarget wanted[] = {{load->head.ref, load->head.commit},
                            {load->base.ref, load->base.commit}};
    bool fetched = fetch_commits(load->view, remote, wanted, G_N_ELEMENTS(wanted), depth, error);
    load->head.commit = wanted[0].commit;
    load->lacks_tip = load->lacks_tip && !(fetched && object_id_is_set(&wanted[1].commit));
    load->base.commit = wanted[1].commit;
    return fetched;
}

static Change *load_after_fetch(Load *load, const Remote *remote, int depth, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (fetch_sides(load, remote, depth, &failure))
        return load_from_view(load, error);
    g_autoptr(GError) lack = NULL;
    Change *change = load_from_view(load, &lack);
    if (change != NULL)
        terminal_say("%s; going on with what this clone has", failure->message);
    else
        fail(error, failure->code, "%s\n%s", lack->message, failure->message);
    return change;
}

static int first_depth(const Load *load, const Remote *remote)
{
    if (load->kind == CHANGE_HISTORY || !remote_can_limit_depth(remote))
        return DEPTH_FULL;
    return load->kind == CHANGE_SNAPSHOT ? 1 : FIRST_DEPTH;
}

static Change *load_from_remote(Load *load, const Remote *remote, GError **error)
{
    int depth = first_depth(load, remote);
    if (depth == DEPTH_FULL)
        return load_after_fetch(load, remote, DEPTH_FULL, error);
    g_autoptr(GError) cause = NULL;
    Change *change = load_after_fetch(load, remote, depth, &cause);
    if (error_is(cause, GATE_ERROR_NOT_FOUND))
        return load_after_fetch(load, remote, DEPTH_FULL, error);
    if (change == NULL)
        g_propagate_error(error, g_steal_pointer(&cause));
    return change;
}

/* A whole local clone is taken as it is: a typo in --base should not go to the network. */
static Change *load_change(Load *load, GError **error)
{
    bool partial = fetch_is_partial(load->view);
    if (load->hosting->event.kind == EVENT_NONE && !partial && !fetch_is_shallow(load->view))
        return load_from_view(load, error);
    g_auto(Upstream) upstream = upstream_of(load->hosting);
    if (upstream.url == NULL)
        return load_from_view(load, error);
    load->lacks_tip = load->base.ref != NULL && !object_id_is_set(&load->base.commit);
    g_autoptr(Change) change = load->lacks_tip ? NULL : load_from_view(load, NULL);
    if (change != NULL && (!partial || view_has_all_files(load->view, change)))
        return g_steal_pointer(&change);
    return load_from_remote(load, &upstream.remote, error);
}

static bool has_other_base(const Load *load)
{
    const Event *event = &load->hosting->event;
    return load->hosting->options->base != NULL && event->kind == EVENT_PULL &&
           event->pull.base_branch != NULL &&
           !pull_is_meant_for(&event->pull, load->base.name, &load->base.commit);
}

/* Whatever was judged instead of the event's change must not speak for its pull request. */
static void note_head(Load *load)
{
    Event *event = &load->hosting->event;
    if (object_id_equal(&event->pull.head, &load->head.commit) && load->kind == CHANGE_PULL &&
        !load->hosting->options->worktree && !has_other_base(load))
        return;
    if (load->hosting->options->post && has_other_base(load))
        terminal_say("--base is not `%s`, the target of pull request %u, so this run does not post "
                     "its status `gate`",
                     event->pull.base_branch, event->pull.number);
    event->kind = EVENT_NONE;
    event->pull.number = 0;
    if (!object_id_equal(&event->pull.head, &load->head.commit))
        event->pipeline = NULL;
    event->pull.head = load->head.commit;
    const char *given = load->hosting->options->head;
    if (event->pull.branch == NULL)
        event->pull.branch = text_equal(given ?: "HEAD", "HEAD") ? view_current_branch(load->view)
                                                                 : g_strdup(load->head.name);
}

/* A bot names whoever asked for the change in its commits. */
static void note_co_authors(const Load *load, const Change *change)
{
    for (unsigned i = 0; i < change->commits->len; i++) {
        g_autoptr(Commit) commit =
            commit_load(load->view, &g_array_index(change->commits, ObjectId, i), NULL);
        if (commit != NULL)
            authors_add_co_authors(load->hosting->authors, commit->message);
    }
}

Change *hosting_load_change(Hosting *hosting, View *view, ChangeKind kind, GError **error)
{
    g_auto(Load) load = {hosting, view, kind, .head = revision_of_head(hosting, view)};
    if (kind == CHANGE_PULL)
        load.base = revision_of_base(hosting, view);
    Change *change = load_change(&load, error);
    note_head(&load);
    if (change == NULL || hosting->event.kind != EVENT_PULL)
        return change;
    if (load.lacks_tip && hosting->options->base == NULL)
        hosting_confirm_target_tip(hosting, &change->base);
    if (person_seems_a_bot(&hosting->event.pull.author))
        note_co_authors(&load, change);
    return change;
}
