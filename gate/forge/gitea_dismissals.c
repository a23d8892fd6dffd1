/* Gitea starts no workflow when a review is dismissed, so a scheduled job has to look. */
#include "gate/base/formats/json_loop.h"
#include "gate/base/timestamp.h"
#include "gate/forge/api.h"
#include "gate/forge/github.h"
#include "gate/forge/matrix.h"

/* The present statuses of a pull request that pass because of an approval; borrowed. */
static GPtrArray *list_approved(const StatusList *statuses, const Pull *pull)
{
    GPtrArray *approved = g_ptr_array_new();
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (string_map_add(seen, status->name) && status->state == STATE_SUCCESS && tag.approved &&
            tag.pull == pull->number)
            g_ptr_array_add(approved, status);
    }
    return approved;
}

static bool find_last_dismissal(Forge *forge, const Pull *pull, gint64 *moment, GError **error)
{
    g_autoptr(json_t) items = gitea_read_timeline(forge, pull, error);
    FOR_EACH_ITEM(item, items) {
        if (text_equal(json_get_text(item, "type"), "dismiss_review"))
            *moment = MAX(*moment, timestamp_parse(json_get_text(item, "created_at")));
    }
    return items != NULL;
}

static bool post_pending(Forge *forge, const Pull *pull, const char *name, const StatusTag *tag,
                         const char *url, GError **error)
{
    g_autofree char *suffix = status_tag_format(tag);
    const CommitStatus status = {
        name,          pull->head.hex,
        STATE_PENDING, "A review was dismissed; approve again, or run gate again",
        suffix,        url};
    return github_post_status(forge, &status, error);
}

/* A variant's pass takes that of the whole matrix with it, and first, as that one holds the merge.
 */
static bool withdraw(Forge *forge, const Pull *pull, const PostedStatus *status, GError **error)
{
    StatusTag tag = status_tag_of(status);
    tag.approved = tag.has_verdict = false;
    g_autofree char *whole = g_path_get_dirname(status->name);
    return (text_empty(tag.matrix) ||
            post_pending(forge, pull, whole, &(StatusTag){.pull = tag.pull}, status->url, error)) &&
           post_pending(forge, pull, status->name, &tag, status->url, error);
}

static Withdrawal describe(const Pull *pull, const PostedStatus *status)
{
    const StatusTag tag = status_tag_of(status);
    g_autofree char *whole = g_path_get_dirname(status->name);
    unsigned count = matrix_find_count(&tag, whole, pull->base_branch);
    return (Withdrawal){pull->number, count > 0 ? g_path_get_basename(status->name) : NULL, count};
}

static bool check_pull(Forge *forge, const Pull *pull, GArray *withdrawn, GError **error)
{
    g_autoptr(StatusList) statuses = github_list_statuses(forge, pull->head.hex, error);
    g_autoptr(GPtrArray) approved = list_approved(statuses, pull);
    gint64 dismissed = 0;
    if (statuses == NULL ||
        (approved->len > 0 && !find_last_dismissal(forge, pull, &dismissed, error)))
        return false;
    FOR_EACH(const PostedStatus, status, approved) {
        if (dismissed == 0 || dismissed < timestamp_parse(status->at))
            continue;
        if (!withdraw(forge, pull, status, error))
            return false;
        const Withdrawal withdrawal = describe(pull, status);
        g_array_append_val(withdrawn, withdrawal);
    }
    return true;
}

/* One pull request that cannot be read does not shield the others. */
bool gitea_withdraw_dismissed(Forge *forge, GArray *withdrawn, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "pulls?state=open");
    g_autoptr(GError) first = NULL;
    FOR_EACH_ITEM(item, items) {
        g_auto(Pull) pull = {0};
        github_read_pull(item, &pull);
        if (object_id_is_set(&pull.head))
            check_pull(forge, &pull, withdrawn, first == NULL ? &first : NULL);
    }
    return items != NULL && (first == NULL || fail_with(error, &first));
}
