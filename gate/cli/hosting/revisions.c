#include "gate/cli/hosting/revisions.h"

#define ORIGIN "origin/"

void revision_clear(Revision *side)
{
    g_free(side->name);
    g_free(side->ref);
    g_free(side->revision);
    *side = (Revision){0};
}

void revision_resolve(Revision *side, View *view)
{
    if (object_id_is_set(&side->commit))
        return;
    side->commit = side->fallback;
    g_autoptr(GError) cause = NULL;
    if (object_id_is_set(&side->commit) || side->revision == NULL ||
        view_resolve(view, side->revision, &side->commit, &cause) ||
        error_is(cause, GATE_ERROR_INPUT))
        return;
    /* A clone has no local branch for most of its origin's. */
    g_autofree char *tracking = g_strconcat(ORIGIN, side->revision, NULL);
    view_resolve(view, tracking, &side->commit, NULL);
}

static const char *without_origin(const char *revision)
{
    return g_str_has_prefix(revision, ORIGIN) ? revision + strlen(ORIGIN) : revision;
}

static char *ref_of_branch(const char *name)
{
    if (name == NULL || g_str_has_prefix(name, "refs/"))
        return g_strdup(name);
    return g_strconcat("refs/heads/", name, NULL);
}

static Revision revision_from_text(View *view, const char *revision)
{
    Revision side = {.revision = g_strdup(revision)};
    if (object_id_parse(&side.commit, revision))
        view_resolve(view, revision, &side.commit, NULL); /* it may be a tag's id */
    else
        side = (Revision){.revision = side.revision,
                          .name = g_strdup(revision),
                          .ref = ref_of_branch(without_origin(revision))};
    revision_resolve(&side, view);
    return side;
}

static char *ref_of_event(Hosting *hosting)
{
    const Event *event = &hosting->event;
    if (event->kind != EVENT_PULL)
        return g_strdup(event->ref);
    const Forge *forge = hosting_named_forge(hosting);
    return g_strdup_printf("%s%u/head", (forge != NULL ? forge->kind : &forge_github)->pull_refs,
                           event->pull.number);
}

Revision revision_of_head(Hosting *hosting, View *view)
{
    Event *event = &hosting->event;
    const Options *options = hosting->options;
    if (options->head != NULL || options->worktree || !object_id_is_set(&event->pull.head)) {
        Revision given = revision_from_text(view, options->head ?: "HEAD");
        /* A forge's test merge stands for the head that it merges. */
        bool is_test_merge = event->kind == EVENT_PULL && !event->privileged && options->pr == 0 &&
                             object_id_is_set(&given.commit) &&
                             object_id_equal(&given.commit, &event->checked_out);
        if (options->worktree || !is_test_merge || !object_id_is_set(&event->pull.head))
            return given;
        revision_clear(&given);
    }
    return (Revision){.commit = event->pull.head, .ref = ref_of_event(hosting)};
}

static Revision revision_of_default_branch(const Hosting *hosting, View *view)
{
    const char *declared = hosting->event.default_branch;
    g_autofree char *revision = declared != NULL ? g_strdup(declared) : view_default_branch(view);
    if (revision == NULL && hosting_repo_is_url(hosting))
        revision = g_strdup("origin/HEAD");
    if (revision == NULL)
        return (Revision){.ref = g_strdup("HEAD")};
    Revision side = revision_from_text(view, revision);
    text_set(&side.name, without_origin(revision));
    return side;
}

static bool find_test_merge_base(const Event *event, View *view, ObjectId *base)
{
    ObjectId second;
    return fetch_find_parent(view, &event->checked_out, 1, &second) &&
           object_id_equal(&second, &event->pull.head) &&
           fetch_find_parent(view, &event->checked_out, 0, base);
}

/* The pull request's own base may be long out of date, and its policy with it. */
static void prefer_newer_base(Hosting *hosting, View *view, ObjectId *base)
{
    if (!hosting->retargeted && find_test_merge_base(&hosting->event, view, base))
        return;
    /* Shards start at different times, and must agree. */
    if (hosting->options->shard_count > 1 || !object_id_is_set(base))
        return;
    g_autoptr(GError) cause = NULL;
    if (!hosting_find_target_tip(hosting, base, &cause))
        hosting_doubt_target(hosting, cause);
}

static Revision revision_of_target_branch(Hosting *hosting, View *view)
{
    const Pull *pull = &hosting->event.pull;
    Revision side = {.name = g_strdup(pull->base_branch), .ref = ref_of_branch(pull->base_branch)};
    if (hosting->options->pr > 0 && !pull->closed) {
        side.fallback = pull->base;
    } else {
        side.commit = pull->base;
        prefer_newer_base(hosting, view, &side.commit);
    }
    /* The branch of that name in a fork's clone is the author's. */
    if (!pull->from_fork)
        side.revision = g_strdup(pull->base_branch);
    return side;
}

Revision revision_of_base(Hosting *hosting, View *view)
{
    const Event *event = &hosting->event;
    if (hosting->options->base != NULL)
        return revision_from_text(view, hosting->options->base);
    if (event->kind == EVENT_PULL)
        return revision_of_target_branch(hosting, view);
    if (object_id_is_set(&event->pull.base))
        return (Revision){.name = g_strdup(event->pull.base_branch), .commit = event->pull.base};
    return revision_of_default_branch(hosting, view);
}
