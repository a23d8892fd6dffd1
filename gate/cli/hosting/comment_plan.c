/* Whether a run comments, and what its status has to say for later runs. */
#include "checks/catalogue.h"
#include "gate/cli/hosting/comment.h"
#include "gate/cli/hosting/decisions.h"
#include "gate/forge/kept_report.h"
#include "gate/forge/shared_comment.h"

enum {
    /* What the record of shown findings may take of a hidden line, before base64. */
    SHOWN_SHARE = 2,
    SHOWN_LIMIT = 6000,
    /* A hidden line without that record and the report. */
    BARE_STATE_BYTES = 500,
};

static CommentWriting choose_writing(const Hosting *hosting, const Notice *notice,
                                     const StatusNames *names)
{
    const Report *report = notice->report;
    if (!hosting_has_comment(hosting, report) || (report != NULL && report_only_restates(report)) ||
        (report == NULL && (names->variants == 0 || notice->state == STATE_PENDING)))
        return WRITES_NOTHING;
    bool is_held = report == NULL || report->verdict != VERDICT_PASS;
    bool is_wanted = hosting->comment_when == COMMENT_ALWAYS ||
                     (hosting->comment_when == COMMENT_HELD && is_held);
    return is_wanted || hosting->decisions.comment != NULL ? WRITES_COMMENT : WRITES_IF_THERE;
}

static bool rests_on_approval(const Notice *notice)
{
    bool passes =
        notice->report != NULL && notice->state == STATE_SUCCESS && !notice->report->report_only;
    FOR_EACH(const Finding, finding, passes ? notice->report->findings : NULL) {
        if (finding->allowed.at != NULL)
            return true;
    }
    return false;
}

static void plan_records(Hosting *hosting, const Report *report, const StatusNames *names,
                         CommentPlan *plan)
{
    Decisions *decisions = &hosting->decisions;
    size_t room = shared_comment_state_limit(MAX(names->variants, 1));
    if (decisions->shown_is_current) {
        shown_add_round(&decisions->shown, report, MIN(room / SHOWN_SHARE, SHOWN_LIMIT));
        if (hosting->forge->kind->writers_edit_comments)
            shown_seal(decisions->shown, &plan->tag);
    }
    /* Only another run can lift it. */
    FOR_EACH(const Finding, finding, report->findings) {
        if (hosting_is_doubt(finding))
            return;
    }
    size_t taken = BARE_STATE_BYTES + json_dumpb(decisions->shown, NULL, 0, JSON_COMPACT) / 3 * 4;
    plan->kept_report = kept_report_pack(report, catalogue_rules(), hosting->judged,
                                         room - MIN(room, taken), &plan->tag);
}

/* The status alone can tell that a pass needs no decision, or which findings needed one. */
static void plan_status_alone(const Hosting *hosting, const Notice *notice, CommentPlan *plan)
{
    bool is_held = false;
    FOR_EACH(const Finding, finding, notice->report->findings)
        is_held = is_held || finding_own_action(finding) != ACTION_NOTE;
    if (is_held && plan->writing == WRITES_COMMENT)
        return;
    g_autoptr(Shown) shown = shown_of_report(notice->report);
    if (is_held)
        shown_seal(shown, &plan->tag);
    else
        g_strlcpy(plan->tag.report, hosting->judged, sizeof plan->tag.report);
    g_strlcpy(plan->tag.decisions, hosting->decisions.digest ?: "", sizeof plan->tag.decisions);
}

CommentPlan comment_plan(Hosting *hosting, const Notice *notice, const StatusNames *names)
{
    const Event *event = &hosting->event;
    const Report *report = notice->report;
    CommentPlan plan = {choose_writing(hosting, notice, names)};
    StatusTag *tag = &plan.tag;
    tag->pull = hosting_has_pull(hosting) ? event->pull.number : 0;
    if (report != NULL && plan.writing == WRITES_COMMENT)
        plan_records(hosting, report, names, &plan);
    if (report != NULL && plan.kept_report == NULL && hosting_has_comment(hosting, report))
        plan_status_alone(hosting, notice, &plan);
    tag->approved = hosting->forge->kind->withdraw_dismissed != NULL && rests_on_approval(notice);
    if (names->variants == 0)
        return plan;
    matrix_identify(tag, names->whole, names->variants, event->pull.base_branch);
    tag->has_verdict = report != NULL;
    tag->verdict = tag->has_verdict ? report->verdict : VERDICT_BLOCK;
    if (plan.writing == WRITES_COMMENT)
        g_snprintf(tag->ticket, sizeof tag->ticket, "%08x", g_random_int());
    return plan;
}

void comment_plan_clear(CommentPlan *plan)
{
    g_free(plan->kept_report);
}
