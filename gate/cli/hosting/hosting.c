#include "gate/base/path.h"
#include "gate/cli/hosting/decisions.h"
#include "gate/forge/actions.h"
#include "gate/net/url.h"

static char *read_token(void)
{
    const char *token = event_variable("GATE_TOKEN") ?: event_variable("GITHUB_TOKEN");
    return token != NULL ? g_strstrip(g_strdup(token)) : NULL;
}

bool hosting_repo_is_url(const Hosting *hosting)
{
    g_autofree char *page = repository_page_url(hosting->options->repo);
    return page != NULL;
}

View *hosting_view_of_clone(const Hosting *hosting, GError **error)
{
    const char *repo = hosting->options->repo ?: ".";
    g_autofree char *path = g_filename_from_uri(repo, NULL, NULL);
    return view_create(path ?: repo, error);
}

static bool is_event_project(const Event *event, const char *url)
{
    g_autofree char *page = repository_page_url(url);
    g_autofree char *own =
        g_strconcat(event->location.server_url, "/", event->location.project, NULL);
    return login_equal(page, own);
}

/* What stays true of the job, whichever repository it looks at. */
void hosting_ignore_event(Hosting *hosting)
{
    Event *event = &hosting->event;
    const Event rest = {
        .name = event->name,
        .location = event->location,
        .privileged = event->privileged,
        .pull.from_fork = event->pull.from_fork,
    };
    event_clear(event);
    *event = rest;
}

static void note_url(Hosting *hosting, const char *url)
{
    hosting->repository_url = g_strdup(url);
    if (is_event_project(&hosting->event, url))
        return;
    hosting_ignore_event(hosting);
    g_autofree char *page = repository_page_url(url);
    hosting->event.location.project = NULL;
    if (page != NULL && !url_same_origin(page, hosting->event.location.server_url))
        hosting->event.location = (ForgeLocation){0};
}

Hosting *hosting_open(const Options *options, GError **error)
{
    g_autoptr(Hosting) hosting = g_new0(Hosting, 1);
    hosting->options = options;
    hosting->token = read_token();
    hosting->authors = authors_new();
    if ((options->forge != NULL && forge_kind_find(options->forge, error) == NULL) ||
        !event_read(&hosting->event, error))
        return NULL;
    /* In CI a fork's job may be given no token, and still needs its verdict. */
    if (options->post && hosting->token == NULL && hosting->event.name == NULL)
        return fail_null(error, GATE_ERROR_INPUT, "posting needs a token: set GATE_TOKEN");
    /* Only a pull request's own events are run with a fork's rights. */
    if (hosting->event.name != NULL && hosting->event.kind != EVENT_PULL)
        hosting->event.privileged = true;
    if (hosting_repo_is_url(hosting))
        note_url(hosting, options->repo);
    return g_steal_pointer(&hosting);
}

void hosting_free(Hosting *hosting)
{
    event_clear(&hosting->event);
    forge_free(hosting->forge);
    g_clear_error(&hosting->no_forge);
    g_free(hosting->token);
    g_free(hosting->repository_url);
    g_clear_pointer(&hosting->early_approvals, g_ptr_array_unref);
    g_clear_pointer(&hosting->recalled_policy, policy_free);
    authors_free(hosting->authors);
    hosting_forget_decisions(hosting);
    g_clear_pointer(&hosting->help, decision_help_free);
    g_free(hosting->judged);
    g_free(hosting->doubt);
    g_free(hosting->file_url);
    g_free(hosting->evidence_url);
    g_free(hosting->refusal);
    g_free(hosting);
}

static bool is_in_workspace(const Event *event, const View *view)
{
    if (event->workspace == NULL)
        return true;
    g_autofree char *workspace = realpath(event->workspace, NULL);
    return view_checkout(view) != NULL && path_within(view_checkout(view), workspace);
}

void hosting_note_view(Hosting *hosting, View *view)
{
    Event *event = &hosting->event;
    hosting->repository_url = fetch_origin_url(view);
    if (!is_in_workspace(event, view) && !fetch_has_commit(view, &event->checked_out) &&
        !fetch_has_commit(view, &event->pull.head))
        hosting_ignore_event(hosting);
}

/* An option replaces what the environment says, and whatever followed from that. */
static ForgeLocation location_of(const Hosting *hosting)
{
    const Options *options = hosting->options;
    ForgeLocation location = hosting->event.location;
    if (options->api_url != NULL && !text_equal(options->api_url, location.api_url))
        location = (ForgeLocation){.api_url = options->api_url, .project = location.project};
    location.kind = options->forge ?: location.kind;
    location.project = options->project ?: location.project;
    location.repository_url = hosting->repository_url;
    return location;
}

Forge *hosting_forge(Hosting *hosting, GError **error)
{
    if (hosting->forge == NULL && hosting->no_forge == NULL) {
        const ForgeLocation location = location_of(hosting);
        hosting->forge = forge_open(&location, hosting->token, &hosting->no_forge);
    }
    if (hosting->forge == NULL)
        g_propagate_error(error, g_error_copy(hosting->no_forge));
    return hosting->forge;
}

Forge *hosting_named_forge(Hosting *hosting)
{
    const Options *options = hosting->options;
    bool named = options->post || options->pr > 0 || options->forge != NULL ||
                 options->api_url != NULL || hosting->event.location.kind != NULL;
    return named ? hosting_forge(hosting, NULL) : NULL;
}

bool hosting_load_pull(Hosting *hosting, unsigned number, GError **error)
{
    Forge *forge = hosting_forge(hosting, error);
    if (forge == NULL)
        return false;
    Event *event = &hosting->event;
    const ObjectId known_head = event->pull.head;
    g_autoptr(GError) cause = NULL;
    if (!forge->kind->load_pull(forge, number, &event->pull, &cause)) {
        bool hidden = error_is(cause, GATE_ERROR_NOT_FOUND) || error_is(cause, GATE_ERROR_DENIED);
        return fail(error, cause->code, "cannot read pull request %u of %s: %s%s", number,
                    forge->project, cause->message,
                    hidden ? "; check the number, and that GATE_TOKEN can read the project" : "");
    }
    event->kind = EVENT_PULL;
    hosting->pull_is_fresh = true;
    if (!object_id_equal(&event->pull.head, &known_head))
        event->pipeline = NULL;
    return (object_id_is_set(&event->pull.head) && event->pull.base_branch != NULL) ||
           fail(error, GATE_ERROR_INPUT, "%s does not name the two sides of pull request %u",
                forge->api_url, number);
}

static GStrv find_action_tags(void *forge, const char *action, const char *commit, GError **error)
{
    return actions_find_tags(forge, action, commit, error);
}

static char *spell_action(void *forge, const char *action)
{
    return actions_spell(forge, action);
}

void hosting_fill_run_options(Hosting *hosting, const Policy *policy, RunOptions *options)
{
    const Event *event = &hosting->event;
    hosting->policy = policy;
    hosting->comment_when = policy->review.comment;
    options->token = hosting->token;
    options->approvals = hosting_early_approvals(hosting, policy);
    Forge *forge = hosting_named_forge(hosting);
    if (forge != NULL && forge->kind->hosts_actions)
        options->action_host = (ActionHost){find_action_tags, spell_action, forge};
    options->branch = event->pull.branch;
    options->labels = (Strings)event->pull.labels;
    if (event->privileged && event->pull.from_fork && !policy->review.run_forks) {
        text_setf(&hosting->refusal,
                  "a fork's code is not run under `%s`, where the job holds secrets; use the "
                  "workflows for forks, or set `review.run_forks` in the policy",
                  event->name);
        options->commands_refused = hosting->refusal;
    }
}

MarkdownOptions hosting_markdown_options(Hosting *hosting)
{
    const Forge *forge = hosting_named_forge(hosting);
    if (forge != NULL && !hosting->options->worktree)
        text_setf(&hosting->file_url, "%s/%s%s", forge->server_url, forge->project,
                  forge->kind->file_pages);
    return (MarkdownOptions){
        .file_url = hosting->file_url,
        .evidence_url = hosting->evidence_url ?: hosting->event.run_url,
        .decision = hosting->help,
    };
}
