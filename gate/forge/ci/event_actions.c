/* GitHub Actions, and the runners of Gitea and Forgejo that imitate it. */
#include "gate/base/file.h"
#include "gate/base/regex.h"
#include "gate/forge/ci/event.h"
#include "gate/forge/github.h"

#define PAYLOAD_LIMIT (32 * MIB)
#define BRANCHES "refs/heads/"

static char *branch_of(const char *ref)
{
    return ref != NULL && g_str_has_prefix(ref, BRANCHES) ? g_strdup(ref + strlen(BRANCHES)) : NULL;
}

/* Gitea calls the old target `ref`. */
static bool changes_target(const json_t *payload)
{
    const json_t *changes = json_object_get(payload, "changes");
    return json_object_get(changes, "base") != NULL || json_object_get(changes, "ref") != NULL;
}

/* A job that a decision started is how people run gate again, so the runner must say that it is the
 * first attempt. */
static bool needs_no_checks(const json_t *payload)
{
    const char *attempt = event_variable("GITHUB_RUN_ATTEMPT");
    const json_t *review = json_object_get(payload, "review");
    const char *comment = json_get_text(json_object_get(payload, "comment"), "body");
    bool only_comments = text_equal(json_get_text(review, "state"), "commented") ||
                         text_equal(json_get_text(review, "type"), "pull_request_review_comment") ||
                         (comment != NULL && json_object_get(payload, "issue") == NULL);
    if (!only_comments && (review != NULL || comment != NULL))
        return text_equal(attempt, "1") && (review != NULL || strcasestr(comment, "gate:") != NULL);
    return text_equal(attempt ?: "1", "1") && !changes_target(payload) &&
           (only_comments || strings_contain(STRINGS("edited", "labeled", "ready_for_review"),
                                             json_get_text(payload, "action")));
}

static bool can_undo_a_pass(const json_t *payload)
{
    const char *review = json_get_text(json_object_get(payload, "review"), "state");
    return strings_contain(STRINGS("dismissed", "labeled"), json_get_text(payload, "action")) ||
           text_equal(review, "changes_requested") || changes_target(payload);
}

static void read_pull(Event *event, const json_t *payload)
{
    event->kind = EVENT_PULL;
    event->invalidates_pass = can_undo_a_pass(payload);
    event->needs_no_checks = needs_no_checks(payload);
    github_read_pull(json_object_get(payload, "pull_request"), &event->pull);
    if (event->pull.number == 0)
        event->pull.number = (unsigned)json_get_int(payload, "number");
}

static void read_comment(Event *event, const json_t *payload)
{
    const json_t *issue = json_object_get(payload, "issue");
    if (!json_is_object(json_object_get(issue, "pull_request")))
        return;
    event->kind = EVENT_PULL;
    event->needs_no_checks = needs_no_checks(payload);
    event->pull.number = (unsigned)json_get_int(issue, "number");
    event->pull.from_fork = true; /* until the forge says otherwise */
}

/* Only the name of the queue's branch says which pull request it is for. */
static unsigned queued_number(const char *ref)
{
    g_autofree char *digits = regex_capture(REGEX("/pr-(\\d{1,9})-[0-9a-f]+\\z"), ref);
    return (unsigned)g_ascii_strtoull(digits ?: "0", NULL, 10);
}

static void read_queue(Event *event, const json_t *payload)
{
    const json_t *group = json_object_get(payload, "merge_group");
    event->kind = EVENT_QUEUE;
    event->ref = g_strdup(json_get_text(group, "head_ref"));
    event->pull.number = queued_number(event->ref);
    event->pull.base_branch = branch_of(json_get_text(group, "base_ref"));
    event_parse_commit(&event->pull.head, json_get_text(group, "head_sha"));
    event_parse_commit(&event->pull.base, json_get_text(group, "base_sha"));
}

/* The list of pull requests is empty when the run was for a fork. */
static void read_earlier_run(Event *event, const json_t *payload)
{
    const json_t *run = json_object_get(payload, "workflow_run");
    const json_t *pulls = json_object_get(run, "pull_requests");
    const char *source = json_get_text(json_object_get(run, "head_repository"), "full_name");
    bool for_pull = g_str_has_prefix(json_get_text(run, "event") ?: "pull_request", "pull_request");
    event->kind = for_pull ? EVENT_PULL : EVENT_PUSH;
    event->pull.from_fork = !login_equal(source, event->location.project);
    event->pull.branch = g_strdup(json_get_text(run, "head_branch"));
    event_parse_commit(&event->pull.head, json_get_text(run, "head_sha"));
    if (for_pull && !event->pull.from_fork && json_array_size(pulls) == 1)
        event->pull.number = (unsigned)json_get_int(json_array_get(pulls, 0), "number");
    /* The evidence is with that run, not with this one. */
    if (json_get_int(run, "id") != 0 && event->run_url != NULL) {
        g_autofree char *runs = g_path_get_dirname(event->run_url);
        text_setf(&event->run_url, "%s/%" JSON_INTEGER_FORMAT, runs, json_get_int(run, "id"));
    }
}

static void read_branch(Event *event, const json_t *payload)
{
    event->kind = EVENT_PUSH;
    event->ref = g_strdup(json_get_text(payload, "ref") ?: event_variable("GITHUB_REF"));
    event->pull.branch = branch_of(event->ref);
    event->pull.head = event->checked_out;
}

static void read_push(Event *event, const json_t *payload)
{
    read_branch(event, payload);
    /* For a tag, `after` may be the tag and not its commit. */
    if (event->pull.branch != NULL || !object_id_is_set(&event->pull.head))
        event_parse_commit(&event->pull.head, json_get_text(payload, "after"));
    /* What a force push replaced is no base, unless there is no other. */
    if (!json_get_bool(payload, "forced") || text_equal(event->pull.branch, event->default_branch))
        event_parse_commit(&event->pull.base, json_get_text(payload, "before"));
}

static const struct {
    const char *name;
    void (*read)(Event *event, const json_t *payload);
    bool privileged;
} readers[] = {
    {"pull_request", read_pull},
    {"pull_request_review", read_pull},
    {"pull_request_review_comment", read_pull},
    {"pull_request_target", read_pull, .privileged = true},
    {"issue_comment", read_comment, .privileged = true},
    {"workflow_run", read_earlier_run, .privileged = true},
    {"merge_group", read_queue},
    {"push", read_push},
    {"schedule", read_branch},
};

static void read_payload(Event *event, const json_t *payload)
{
    event->default_branch =
        g_strdup(json_get_text(json_object_get(payload, "repository"), "default_branch"));
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (text_equal(readers[i].name, event->name)) {
            event->privileged = readers[i].privileged;
            readers[i].read(event, payload);
            return;
        }
    }
    /* Any other event may be pointed at a fork with --pr, and is not known to be harmless. */
    event->privileged = true;
    if (json_object_get(payload, "pull_request") != NULL)
        read_pull(event, payload);
}

static void read_location(Event *event)
{
    ForgeLocation *location = &event->location;
    location->api_url = event_variable("GITHUB_API_URL");
    location->server_url = event_variable("GITHUB_SERVER_URL");
    location->project = event_variable("GITHUB_REPOSITORY");
    bool is_gitea = event_variable("GITEA_ACTIONS") != NULL ||
                    event_variable("FORGEJO_ACTIONS") != NULL ||
                    g_str_has_suffix(location->api_url ?: "", forge_gitea.api_path);
    location->kind = is_gitea ? forge_gitea.name : forge_github.name;

    const char *run = event_variable(is_gitea ? "GITHUB_RUN_NUMBER" : "GITHUB_RUN_ID");
    if (location->server_url != NULL && location->project != NULL && run != NULL)
        event->run_url =
            g_strdup_printf("%s/%s/actions/runs/%s", location->server_url, location->project, run);
}

bool event_read_actions(Event *event, GError **error)
{
    read_location(event);
    event->name = event_variable("GITHUB_EVENT_NAME");
    event->workspace = event_variable("GITHUB_WORKSPACE");
    event_parse_commit(&event->checked_out, event_variable("GITHUB_SHA"));
    const char *path = event_variable("GITHUB_EVENT_PATH");
    if (event->name == NULL || path == NULL)
        return true;
    g_autoptr(Blob) file = file_read(path, PAYLOAD_LIMIT, error);
    g_autoptr(json_t) payload = file != NULL ? json_parse(file, error) : NULL;
    if (payload == NULL) {
        g_prefix_error(error, "GITHUB_EVENT_PATH: ");
        return false;
    }
    read_payload(event, payload);
    return true;
}
