/* The state of check_lint_compare. */
#pragma once

#include "checks/lint/linters/job.h"
#include "checks/lint/results/outcome.h"
#include "checks/lint/results/sources.h"
#include "checks/project/generated.h"

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    const char *name;
    const Linter *linter;
    LintFormat format;
    LintOrigin origin;
    bool optional, uncalled, warnings_fail;
    Sources *sources;
    Exemptions *exemptions;
    LintOutcome *head, *base;
    const char *base_failure; /* why the base cannot vouch for what is new, or NULL */
    bool is_disregarded;      /* nothing calls the linter, and the base does not pass it */
    size_t new_count, old_count, unsure_count;
    Severity worst_unlisted;
    bool complete;
    json_t *fixes; /* see check_lint_compare; NULL unless they are wanted */
    size_t fixes_size;
    GTree *fixable; /* for fixes_note */
    char *not_run;  /* why an optional tool has no answer, or NULL */
} LintComparison;

static inline Finding *comparison_add(const LintComparison *comparison, Severity severity,
                                      const char *message)
{
    g_autofree char *rule = g_strconcat("lint/", comparison->name, NULL);
    return finding_add(comparison->findings, rule, severity, "%s", message);
}
