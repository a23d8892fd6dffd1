/* A stored report comes from a job that ran the change's code, so nothing in it is taken on trust
 * that the event or the forge can tell us instead. */
#include "gate/cli/hosting/recall.h"
#include "gate/cli/hosting/review.h"
#include "gate/core/variant.h"

static bool check_head(const Report *report, const ObjectId *head, const char *whose,
                       GError **error)
{
    return object_id_equal(&report->change.head, head) ||
           fail(error, GATE_ERROR_INPUT,
                "the stored result is about %.7s, but %s is %.7s; nothing was posted",
                report->change.head.hex, whose, head->hex);
}

static bool check_base(const Report *report, const Pull *pull, GError **error)
{
    return pull_is_meant_for(pull, report->change.base_name, &report->change.base) ||
           fail(error, GATE_ERROR_INPUT,
                "the stored result compares with `%s`, but pull request %u is meant for `%s`; run "
                "gate again with that base",
                report->change.base_name ?: report->change.base.hex, pull->number,
                pull->base_branch);
}

static bool check_report(const Report *report, const Forge *forge, GError **error)
{
    if (report->change.worktree)
        return fail(error, GATE_ERROR_INPUT,
                    "the stored result is about uncommitted work; commit, push and run again");
    if (report->pull.project != NULL && !login_equal(report->pull.project, forge->project))
        return fail(error, GATE_ERROR_INPUT, "the stored result is about %s, not %s",
                    report->pull.project, forge->project);
    if (report->variant.name != NULL &&
        !variant_check(report->variant.name, report->variant.count, error)) {
        g_prefix_error(error, "the stored result has a variant that gate does not make: ");
        return false;
    }
    return object_id_is_set(&report->change.head) ||
           fail(error, GATE_ERROR_INPUT, "the stored result names no head commit");
}

static bool find_pull(Hosting *hosting, const Report *report, GError **error)
{
    Event *event = &hosting->event;
    bool follows_event = hosting->options->pr == 0 || event->kind == EVENT_PULL;
    if (follows_event && object_id_is_set(&event->pull.head) &&
        !check_head(report, &event->pull.head, "the commit of this job's event", error))
        return false;
    event->pull.head = report->change.head;
    unsigned number = (unsigned)hosting->options->pr;
    if (number == 0 && (event->kind == EVENT_NONE || event->kind == EVENT_PULL))
        number = event->pull.number ?: report->pull.number;
    if (report->change.kind != CHANGE_PULL || (number == 0 && event->kind == EVENT_PULL))
        event->kind = EVENT_NONE;
    if (report->change.kind != CHANGE_PULL || number == 0)
        return true;
    g_autofree char *whose = g_strdup_printf("the head of pull request %u", number);
    return hosting_load_pull(hosting, number, error) &&
           check_head(report, &event->pull.head, whose, error) &&
           check_base(report, &event->pull, error);
}

static ObjectId choose_base(const Event *event)
{
    bool reviewed = event->kind == EVENT_PULL || event->kind == EVENT_QUEUE;
    return reviewed || object_id_is_set(&event->pull.base) ? event->pull.base : event->pull.head;
}

bool hosting_verify_stored(Hosting *hosting, Report *report, GError **error)
{
    hosting->is_stored = true;
    g_autoptr(View) view =
        hosting_repo_is_url(hosting) ? NULL : hosting_view_of_clone(hosting, NULL);
    if (view != NULL)
        hosting->repository_url = fetch_origin_url(view);
    const Forge *forge = hosting_forge(hosting, error);
    if (forge == NULL || !check_report(report, forge, error) || !find_pull(hosting, report, error))
        return false;

    ObjectId commit = choose_base(&hosting->event);
    if (!hosting_find_target_tip(hosting, &commit, error)) {
        g_prefix_error(error, "cannot read the policy: ");
        return false;
    }
    if (!object_id_is_set(&commit))
        return fail(error, GATE_ERROR_INPUT, "the forge does not name the base; try again");
    const BaseFiles base = base_files_at(hosting, view, &commit);
    g_autoptr(Policy) policy = base_files_load_policy(&base, report->policy_from_base, error);
    if (policy == NULL ||
        hosting_labels_outdate((Strings)hosting->event.pull.labels, policy, report, error))
        return false;
    report->report_only = policy->mode == MODE_REPORT;
    if (hosting->event.pull.base_branch != NULL)
        text_set(&report->change.base_name, hosting->event.pull.base_branch);
    hosting_review_report(&base, policy, report);
    return !report_only_restates(report) || recall_confirm_pass(hosting, report, error);
}
