#include "stages/repair/candidate.h"

#include "gate/git/history.h"

void candidate_free(RepairCandidate *candidate)
{
    g_clear_pointer(&candidate->run, run_free);
    g_clear_pointer(&candidate->change, change_free);
    g_clear_pointer(&candidate->shortcuts, g_ptr_array_unref);
    g_free(candidate);
}

RepairCandidate *candidate_judge(const Run *original, const ObjectId *head, bool tests_only,
                                 GError **error)
{
    g_autoptr(RepairCandidate) candidate = g_new0(RepairCandidate, 1);
    candidate->change = history_load_change(original->view, &original->change->base, head, error);
    if (candidate->change == NULL)
        return NULL;
    text_set(&candidate->change->base_name, original->change->base_name);
    RunOptions options = original->options;
    /* Otherwise no broken test could be seen to be fixed while another one is still broken. */
    options.keep_going = true;
    options.earlier_findings = original->report->findings;
    options.selected[STAGE_LINT] &= !tests_only;
    options.selected[STAGE_SECRETS] &= !tests_only;
    candidate->run = run_new(original->view, candidate->change, original->policy, &options);

    Report *report = candidate->run->report;
    report->policy_source = g_strdup(original->report->policy_source);
    report->policy_from_base = original->report->policy_from_base;
    /* A repair is no commit of the user's repository, any more than uncommitted work is. */
    report->change.worktree =
        original->report->change.worktree || !object_id_equal(head, &original->change->head);
    return shortcuts_collect(candidate, error) ? g_steal_pointer(&candidate) : NULL;
}

/* A leaked credential stays in the history until a person revokes it and rewrites the branch. */
bool finding_is_fixable(const Finding *finding)
{
    return finding->action == ACTION_BLOCK && finding->stage != STAGE_SECRETS &&
           !text_equal(finding->rule, RULE_INCOMPLETE);
}

bool rule_is_test_gap(const char *rule)
{
    return strings_contain(STRINGS("test/uncovered", "test/survivor", "test/hollow"), rule);
}

bool finding_is_test_gap(const Finding *finding)
{
    return rule_is_test_gap(finding->rule) && finding->allowed.by == NULL;
}

bool finding_is_difference(const Finding *finding)
{
    return finding->inputs != NULL && finding->allowed.by == NULL;
}

bool finding_is_crash_to_fix(const Finding *finding)
{
    return finding_is_difference(finding) && finding_is_new_crash(finding);
}

size_t candidate_count(const RepairCandidate *candidate, bool (*counts)(const Finding *finding))
{
    size_t count = 0;
    FOR_EACH(const Finding, finding, candidate->run->report->findings)
        count += counts(finding);
    return count;
}
