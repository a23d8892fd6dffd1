#include "gate/core/approval.h"

static void approval_free(void *data)
{
    Approval *approval = data;
    g_free(approval->by);
    g_free(approval->at);
    g_free(approval->fingerprint);
    g_free(approval->reason);
    g_tree_unref(approval->accepts);
    g_free(approval);
}

ApprovalList *approval_list_new(void)
{
    return g_ptr_array_new_with_free_func(approval_free);
}

Approval *approval_add(ApprovalList *list, const char *by, const char *at, const char *fingerprint,
                       const char *reason)
{
    Approval *approval = g_new(Approval, 1);
    *approval = (Approval){
        .by = g_strdup(by),
        .at = g_strdup(at ?: ""),
        .reason = g_strdup(reason ?: "approved"),
        .fingerprint = g_strdup(fingerprint),
        .accepts = string_map_new(NULL),
    };
    g_ptr_array_add(list, approval);
    return approval;
}

/* An override is preferred to a plain approval, because it carries a reason. */
static const Approval *find_lifting(const ApprovalList *approvals, const Finding *finding)
{
    const Approval *accepting = NULL;
    FOR_EACH(const Approval, approval, approvals) {
        if (accepting == NULL && string_map_has(approval->accepts, finding->fingerprint ?: ""))
            accepting = approval;
        if (approval->fingerprint != NULL &&
            text_equal(approval->fingerprint, finding->fingerprint))
            return approval;
    }
    return finding->action == ACTION_REVIEW ? accepting : NULL;
}

void approvals_apply(const ApprovalList *approvals, FindingList *findings)
{
    FOR_EACH(Finding, finding, findings) {
        Allowance *allowed = &finding->allowed;
        if (allowed->at != NULL) {
            finding->action = allowed->lifted;
            g_clear_pointer(&allowed->by, g_free);
            g_clear_pointer(&allowed->reason, g_free);
            g_clear_pointer(&allowed->at, g_free);
        }
        const Approval *approval = find_lifting(approvals, finding);
        if (approval == NULL || finding->action == ACTION_NOTE)
            continue;
        text_set(&allowed->by, approval->by);
        text_set(&allowed->reason, approval->reason);
        text_set(&allowed->at, approval->at);
        allowed->lifted = finding->action;
        finding->action = ACTION_NOTE;
    }
}

Action finding_own_action(const Finding *finding)
{
    return finding->allowed.at != NULL ? finding->allowed.lifted : finding->action;
}

bool finding_needs_review(const Finding *finding)
{
    return finding_own_action(finding) == ACTION_REVIEW && !finding->stage_not_run &&
           finding->fingerprint != NULL;
}

bool finding_list_needs_review(const FindingList *findings)
{
    FOR_EACH(const Finding, finding, findings) {
        if (finding_needs_review(finding))
            return true;
    }
    return false;
}

Verdict verdict_of(const FindingList *findings)
{
    Verdict verdict = VERDICT_PASS;
    FOR_EACH(const Finding, finding, findings) {
        if (finding->action == ACTION_BLOCK)
            return VERDICT_BLOCK;
        if (finding->action == ACTION_REVIEW)
            verdict = VERDICT_REVIEW;
    }
    return verdict;
}
