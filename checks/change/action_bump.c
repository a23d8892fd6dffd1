#include "checks/change/action_bump.h"

#include "checks/change/change.h"

Finding *action_bump_report(const ActionBump *bump, const char *path, FindingList *findings)
{
    Finding *finding =
        bump->commit == NULL
            ? finding_add(findings, RULE_ACTION_VERSION, SEVERITY_LOW,
                          "The action `%s` moves to `%s`", bump->action, bump->version)
            : finding_add(findings, RULE_CHECKS_CONFIG, SEVERITY_MEDIUM,
                          "The action `%s` moves to commit `%.12s`, and the forge has not "
                          "confirmed that this is a tag of it",
                          bump->action, bump->commit);
    if (bump->commit != NULL)
        text_set(&finding->remedy, "Check that a release of the action has this commit. A commit "
                                   "of anyone's fork can be named in the same way.");
    text_set(&finding->package.ecosystem, "GitHub Actions");
    text_set(&finding->package.name, bump->action);
    text_set(&finding->package.version, bump->version);
    text_set(&finding->package.commit, bump->commit);
    finding_place(finding, path, bump->line);
    finding_identify(finding, STRINGS(path, bump->action, bump->commit ?: bump->version));
    return finding;
}

bool action_bump_is_claim(const Finding *finding)
{
    return text_equal(finding->rule, RULE_CHECKS_CONFIG) && finding->package.name != NULL &&
           finding->package.commit != NULL;
}

void action_bump_confirm(Finding *finding, const char *tag)
{
    text_set(&finding->rule, RULE_ACTION_VERSION);
    text_setf(&finding->message, "The action `%s` moves to `%s`, which is commit `%.12s`",
              finding->package.name, tag, finding->package.commit);
    text_set(&finding->remedy, NULL);
    finding->severity = SEVERITY_LOW;
}
