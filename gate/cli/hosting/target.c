/* An event's payload is as old as its first job, and a pull request's base commit as old as its
 * last push. The forge knows what holds now; if it does not say, an older policy may be in use. */
#include "gate/cli/hosting/state.h"
#include "gate/core/rule.h"
#include "gate/policy/agents.h"

#define DOUBT_IDENTITY "the target"

static bool can_ask(Hosting *hosting)
{
    const Event *event = &hosting->event;
    return event->kind == EVENT_PULL && event->pull.number > 0 && hosting->token != NULL;
}

static bool read_pull_again(Hosting *hosting, Pull *now, GError **error)
{
    unsigned number = hosting->event.pull.number;
    Forge *forge = hosting_forge(hosting, error);
    return forge != NULL && forge->kind->load_pull(forge, number, now, error) &&
           (now->base_branch != NULL ||
            fail(error, GATE_ERROR_INPUT, "the answer about pull request %u names no target",
                 number));
}

void hosting_doubt_target(Hosting *hosting, const GError *cause)
{
    if (hosting->doubt == NULL)
        hosting->doubt = g_strdup(cause->message);
}

void hosting_refresh_pull(Hosting *hosting)
{
    Pull *pull = &hosting->event.pull;
    g_auto(Pull) now = {0};
    g_autoptr(GError) cause = NULL;
    if (!can_ask(hosting))
        return;
    if (!read_pull_again(hosting, &now, &cause)) {
        hosting_doubt_target(hosting, cause);
        return;
    }
    hosting->pull_is_fresh = true;
    pull->closed = now.closed;
    pull->draft = now.draft;
    if (now.labels != NULL) {
        g_strfreev(pull->labels);
        pull->labels = g_steal_pointer(&now.labels);
    }
    authors_add_opener(hosting->authors, &now);
    hosting->retargeted = !text_equal(now.base_branch, pull->base_branch);
    if (hosting->retargeted) {
        text_set(&pull->base_branch, now.base_branch);
        pull->base = now.base;
    }
}

bool hosting_find_target_tip(Hosting *hosting, ObjectId *tip, GError **error)
{
    const Pull *pull = &hosting->event.pull;
    if (!hosting->pull_is_fresh || pull->closed)
        return true;
    return hosting->forge->kind->find_branch(hosting->forge, pull->base_branch, tip, error);
}

void hosting_confirm_target_tip(Hosting *hosting, const ObjectId *base)
{
    const char *branch = hosting->event.pull.base_branch;
    ObjectId tip = *base;
    g_autoptr(GError) cause = NULL;
    if (!hosting->pull_is_fresh)
        fail(&cause, GATE_ERROR_NETWORK, "`%s` could not be fetched", branch);
    else if (hosting_find_target_tip(hosting, &tip, &cause) && !object_id_equal(&tip, base))
        fail(&cause, GATE_ERROR_NETWORK, "`%s` is at %.7s, which could not be fetched", branch,
             tip.hex);
    if (cause != NULL)
        hosting_doubt_target(hosting, cause);
}

void hosting_report_doubt(const Hosting *hosting, Report *report)
{
    if (hosting->doubt == NULL || hosting->event.kind != EVENT_PULL)
        return;
    Finding *finding = finding_add_incomplete(
        report->findings, NULL,
        "The forge did not give the pull request's present target, labels or tip, so this run may "
        "have used an older policy");
    text_set(&finding->excerpt, hosting->doubt);
    text_set(&finding->remedy, "Run gate again, with a token that can read the repository and its "
                               "pull requests. No approval lifts this.");
    finding_identify(finding, STRINGS(DOUBT_IDENTITY));
    /* The policy in doubt has no say in this, be it by `rules` or by `mode`. */
    finding->action = ACTION_REVIEW;
    report->report_only = false;
}

bool hosting_is_doubt(const Finding *finding)
{
    if (!text_equal(finding->rule, RULE_INCOMPLETE))
        return false;
    Finding doubt = {.rule = finding->rule};
    finding_identify(&doubt, STRINGS(DOUBT_IDENTITY));
    g_autofree char *fingerprint = doubt.fingerprint;
    return text_equal(finding->fingerprint, fingerprint);
}

bool hosting_labels_outdate(Strings labels, const Policy *policy, const Report *report,
                            GError **error)
{
    if (report->agent != NULL)
        return false;
    g_autofree char *sign = policy_find_agent(policy, &(Authorship){.labels = labels});
    if (sign != NULL)
        fail(error, GATE_ERROR_INPUT,
             "the pull request now has the %s, for which the policy is stricter, so nothing was "
             "posted; run gate again",
             sign);
    return sign != NULL;
}

TargetCheck hosting_check_target(Hosting *hosting, const Report *report, GError **error)
{
    g_auto(Pull) now = {0};
    if (hosting->is_stored || !can_ask(hosting))
        return TARGET_SAME;
    if (!read_pull_again(hosting, &now, error))
        return TARGET_UNKNOWN;
    if (!text_equal(now.base_branch, hosting->event.pull.base_branch)) {
        fail(error, GATE_ERROR_INPUT,
             "pull request %u is now meant for `%s`, so nothing was posted; run gate again",
             now.number, now.base_branch);
        return TARGET_CHANGED;
    }
    return hosting_labels_outdate((Strings)now.labels, hosting->policy, report, error)
               ? TARGET_CHANGED
               : TARGET_SAME;
}
