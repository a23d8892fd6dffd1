#include "gate/forge/ci/event.h"

static void read_merge_request(Event *event, const char *number)
{
    Pull *pull = &event->pull;
    const char *target = event_variable("CI_MERGE_REQUEST_PROJECT_ID");
    event->kind = EVENT_PULL;
    event->location.project = event_variable("CI_MERGE_REQUEST_PROJECT_PATH")
                                 ?: target ?: event->location.project;
    pull->number = (unsigned)g_ascii_strtoull(number, NULL, 10);
    pull->branch = g_strdup(event_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"));
    pull->base_branch = g_strdup(event_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"));
    pull->labels = g_strsplit(event_variable("CI_MERGE_REQUEST_LABELS") ?: "", ",", -1);
    pull->from_fork =
        !text_equal(event_variable("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") ?: target, target);
    /* These two are set only when the pipeline runs on a test merge. The diff's base is no
     * substitute for the second: the author chooses it, and with it an old policy. */
    if (event_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") != NULL)
        event_parse_commit(&pull->head, event_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"));
    event_parse_commit(&pull->base, event_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"));

    bool in_target = text_equal(event_variable("CI_PROJECT_ID") ?: target, target);
    event->privileged = pull->from_fork && in_target;
    if (!in_target)
        event->pipeline = NULL;
}

static void read_branch(Event *event)
{
    event->kind = EVENT_PUSH;
    event->pull.branch = g_strdup(event_variable("CI_COMMIT_BRANCH"));
    if (event->pull.branch != NULL)
        event->ref = g_strconcat("refs/heads/", event->pull.branch, NULL);
    event_parse_commit(&event->pull.base, event_variable("CI_COMMIT_BEFORE_SHA"));
}

void event_read_gitlab(Event *event)
{
    event->location = (ForgeLocation){
        .kind = forge_gitlab.name,
        .api_url = event_variable("CI_API_V4_URL"),
        .server_url = event_variable("CI_SERVER_URL"),
        .project = event_variable("CI_PROJECT_PATH") ?: event_variable("CI_PROJECT_ID"),
    };
    event->name = event_variable("CI_PIPELINE_SOURCE") ?: "this pipeline";
    event->workspace = event_variable("CI_PROJECT_DIR");
    event->run_url = g_strdup(event_variable("CI_JOB_URL"));
    event->pipeline = event_variable("CI_PIPELINE_ID");
    event->default_branch = g_strdup(event_variable("CI_DEFAULT_BRANCH"));
    event_parse_commit(&event->checked_out, event_variable("CI_COMMIT_SHA"));
    event->pull.head = event->checked_out;

    const char *number = event_variable("CI_MERGE_REQUEST_IID");
    if (number != NULL)
        read_merge_request(event, number);
    else
        read_branch(event);
}
