/* Any doubt here means a full run, which says what is wrong if something is. */
#include "gate/cli/hosting/recall.h"

#include "checks/catalogue.h"
#include "gate/base/digest.h"
#include "gate/cli/hosting/decisions.h"
#include "gate/cli/hosting/review.h"
#include "gate/cli/hosting/revisions.h"
#include "gate/cli/hosting/status.h"
#include "gate/forge/kept_report.h"
#include "gate/policy/agents.h"
#include "gate/policy/writer.h"
#include "gate/render/escape.h"

char *recall_identify(const Hosting *hosting, const Policy *policy, const Report *report)
{
    const Pull *pull = &hosting->event.pull;
    g_autofree char *label =
        policy_find_agent(policy, &(Authorship){.labels = (Strings)pull->labels});
    return digest_of(STRINGS(report->change.head.hex, report->change.base.hex,
                             report->policy_digest ?: "",
                             json_get_text(report->environment, "gate") ?: "",
                             pull->base_branch ?: "", label ?: ""),
                     SEAL_LENGTH);
}

/* The statuses that this job, or an earlier one like it, has posted; the newest first. */
static StatusList *list_own_statuses(Hosting *hosting, const Report *report)
{
    Forge *forge = hosting->forge;
    g_auto(StatusNames) names = status_names_of(hosting, report);
    StatusList *statuses =
        forge->kind->list_statuses(forge, hosting_status_commit(hosting)->hex, NULL);
    for (size_t i = list_length(statuses); i-- > 0;) {
        const PostedStatus *status = statuses->pdata[i];
        unsigned pull = status_tag_of(status).pull;
        if (!login_equal(status->name, names.own) ||
            (pull != 0 && pull != hosting->event.pull.number))
            g_ptr_array_remove_index(statuses, i);
    }
    return statuses;
}

void recall_link_evidence(Hosting *hosting, const Report *report)
{
    StatusTag wanted = {0};
    g_free(kept_report_pack(report, catalogue_rules(), hosting->judged, COMMENT_STATE_SIZE_LIMIT,
                            &wanted));
    g_autoptr(StatusList) statuses = list_own_statuses(hosting, report);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (!text_empty(status->url) && !text_empty(tag.report) &&
            strings_contain(STRINGS(wanted.report, hosting->judged), tag.report))
            text_set(&hosting->evidence_url, status->url);
    }
}

static char *reason_of(const PostedStatus *status)
{
    g_autofree char *line = status_text_of(status);
    const char *reason = strstr(line, ": ");
    return g_strdup(reason != NULL ? reason + strlen(": ") : line);
}

bool recall_confirm_pass(Hosting *hosting, Report *report, GError **error)
{
    g_autoptr(StatusList) statuses = list_own_statuses(hosting, report);
    const PostedStatus *last = list_at(statuses, 0);
    const StatusTag tag = last != NULL ? status_tag_of(last) : (StatusTag){0};
    if (last == NULL || !text_equal(tag.report, hosting->judged))
        return fail(error, GATE_ERROR_INPUT,
                    "the stored result repeats a pass that is not the last status; run gate again");
    g_free(report->headline);
    report->headline = reason_of(last);
    return true;
}

static bool may_recall(Hosting *hosting, View *view)
{
    const Options *options = hosting->options;
    if (!options->post || options->worktree || options->shard_count > 1 || hosting->token == NULL ||
        hosting->event.kind != EVENT_PULL || !hosting->pull_is_fresh)
        return false;
    Revision head = revision_of_head(hosting, view);
    bool is_the_pulls = object_id_equal(&head.commit, &hosting->event.pull.head);
    revision_clear(&head);
    return is_the_pulls;
}

static bool has_news(const Hosting *hosting, const StatusTag *tag)
{
    const Decisions *decisions = &hosting->decisions;
    const char *applied = tag->decisions;
    if (text_empty(applied))
        applied = decisions->last != NULL ? decisions->last->decisions : NULL;
    return !text_empty(applied) && !text_equal(applied, decisions->digest);
}

/* The base that a full run would take, found without fetching. */
static bool find_base(Hosting *hosting, View *view, ObjectId *commit)
{
    Revision base = revision_of_base(hosting, view);
    *commit = base.commit;
    bool is_target =
        hosting->doubt == NULL && pull_is_meant_for(&hosting->event.pull, base.name, commit);
    g_clear_pointer(&hosting->doubt, g_free);
    revision_clear(&base);
    if (is_target && !object_id_is_set(commit) && hosting->options->base == NULL)
        hosting_find_target_tip(hosting, commit, NULL);
    return is_target && object_id_is_set(commit);
}

/* What a run would judge now, as a pass that says no more than its status does. */
static Report *restate(const Hosting *hosting, const BaseFiles *base, const Policy *policy,
                       const PostedStatus *status)
{
    Report *report = report_new();
    report->verdict = VERDICT_PASS;
    report->headline = reason_of(status);
    report->started_at = g_strdup(status->at ?: "");
    report->seed = g_strdup(hosting->options->seed ?: "0");
    report->report_only = policy->mode == MODE_REPORT;
    report->change.head = hosting->event.pull.head;
    report->change.base = base->commit;
    report->change.base_name = g_strdup(hosting->event.pull.base_branch);
    report->policy_source = g_strdup(policy->source->path);
    report->policy_digest = policy_digest(policy);
    json_put_text(report->environment, "gate", GATE_VERSION);
    return report;
}

static bool is_same_matrix(const Hosting *hosting, const StatusTag *tag)
{
    g_auto(StatusNames) names = status_names_of(hosting, NULL);
    StatusTag own = {0};
    if (names.variants > 0)
        matrix_identify(&own, names.whole, names.variants, hosting->event.pull.base_branch);
    return text_equal(own.matrix, tag->matrix);
}

static Report *find_verdict(const BaseFiles *base, const Policy *policy, const PostedStatus *status)
{
    Hosting *hosting = base->hosting;
    const StatusTag tag = status_tag_of(status);
    g_autoptr(Report) restated = restate(hosting, base, policy, status);
    g_autofree char *now = recall_identify(hosting, policy, restated);
    if (text_equal(tag.report, now))
        return status->state == STATE_SUCCESS && !hosting->options->only_given
                   ? g_steal_pointer(&restated)
                   : NULL;
    const CommentState *last = hosting->decisions.last;
    return kept_report_unpack(last != NULL ? last->report : NULL, now, &tag);
}

/* Anyone with write access can post a status, and gate must not repeat it under its own name. A
 * token that may not ask whose it is, and is not an app's, learns that by posting. */
static bool is_gates_own(Hosting *hosting, const Policy *policy, const PostedStatus *status)
{
    Forge *forge = hosting->forge;
    if (hosting_runs_for_a_fork(hosting) || (forge_login(forge) == NULL && status->by_bot))
        return true;
    if (forge->login == NULL && !forge->kind->nameless_is_app)
        hosting_post_without_verdict(hosting,
                                     policy->mode == MODE_REPORT ? STATE_SUCCESS : STATE_PENDING,
                                     "Applying the decisions", NULL);
    return login_equal(forge->login, status->creator);
}

static bool needs_stopped_stage(const Report *report)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (!finding->stage_not_run)
            continue;
        terminal_say("the finding that stopped the %s stage is overridden, so the checks run again",
                     stage_names[finding->stage]);
        return true;
    }
    return false;
}

static Report *recall(Hosting *hosting, View *view, const PostedStatus *status)
{
    const StatusTag tag = status_tag_of(status);
    hosting_read_decisions(hosting, NULL);
    ObjectId commit;
    if (hosting->decisions.digest == NULL ||
        !(hosting->event.needs_no_checks || has_news(hosting, &tag)) ||
        !find_base(hosting, view, &commit))
        return NULL;
    const BaseFiles base = base_files_at(hosting, view, &commit);
    hosting->recalled_policy = base_files_load_policy(&base, false, NULL);
    const Policy *policy = hosting->recalled_policy;
    g_autoptr(Report) report = policy != NULL ? find_verdict(&base, policy, status) : NULL;
    if (report == NULL || !is_gates_own(hosting, policy, status))
        return NULL;
    report->reused = true;
    hosting_review_report(&base, policy, report);
    return needs_stopped_stage(report) ? NULL : g_steal_pointer(&report);
}

Report *hosting_recall(Hosting *hosting, View *view, const Policy **policy)
{
    g_autoptr(StatusList) statuses =
        may_recall(hosting, view) ? list_own_statuses(hosting, NULL) : NULL;
    const PostedStatus *last = list_at(statuses, 0);
    const StatusTag tag = last != NULL ? status_tag_of(last) : (StatusTag){0};
    if (text_empty(tag.report) || !is_same_matrix(hosting, &tag))
        return NULL;
    Report *report = recall(hosting, view, last);
    if (report == NULL) {
        hosting_forget_decisions(hosting);
        g_clear_pointer(&hosting->evidence_url, g_free);
        return NULL;
    }
    *policy = hosting->policy = hosting->recalled_policy;
    terminal_say(
        "the head, base and policy are those of the last verdict, so no check runs and only "
        "the decisions are applied; run gate again to repeat the checks");
    return report;
}
