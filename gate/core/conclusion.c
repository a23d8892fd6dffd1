#include "gate/core/conclusion.h"

#include "gate/core/finding_group.h"
#include "gate/core/package_change.h"

/* A status description holds 140 characters. */
enum { HEADLINE_KINDS = 3 };

typedef struct {
    const char *one, *many;
    size_t count;
    bool has_one_cause; /* and it is news that so many have */
} Tally;

static Tally tally_for(const Finding *finding, const Report *report, const RuleSet *rules)
{
    if (text_equal(finding->rule, RULE_INCOMPLETE) && finding->stage >= STAGE_FOCUSED &&
        report_stage(report, finding->stage) != NULL &&
        report_stage(report, finding->stage)->status == STATUS_ERROR)
        return (Tally){.many = "the tests could not run"};
    const Rule *rule = rule_set_find(rules, finding->rule);
    if (rule == NULL || rule->one == NULL || rule->many == NULL)
        return (Tally){"other finding", "other findings"};
    return (Tally){rule->one, rule->many};
}

static void append_tally(GString *text, const Tally *tally, bool is_alone)
{
    if (tally->one == NULL) {
        g_string_append(text, tally->many);
        return;
    }
    g_string_append_printf(text, "%zu %s", tally->count,
                           tally->count == 1 ? tally->one : tally->many);
    if (tally->has_one_cause)
        g_string_append(text, is_alone ? ", with one cause" : " (one cause)");
}

static bool shares_a_fault(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    return group->members->len > 1 &&
           (text_equal(first->rule, RULE_INCOMPLETE) ||
            (text_equal(first->rule, "test/broken") && finding_group_has_one_cause(group)));
}

/* "2 secrets added, 1 test broken", in the order of the findings. */
static char *describe_findings(const Report *report, Action action, const RuleSet *rules)
{
    Tally tallies[HEADLINE_KINDS] = {0};
    size_t others = 0;
    g_autoptr(FindingGroups) groups = finding_groups_new(report->findings);
    FOR_EACH(const FindingGroup, group, groups) {
        if (finding_group_first(group)->action != action)
            continue;
        Tally kind = tally_for(finding_group_first(group), report, rules);
        size_t i = 0;
        while (i < HEADLINE_KINDS && tallies[i].count > 0 &&
               !text_equal(tallies[i].many, kind.many))
            i++;
        if (i == HEADLINE_KINDS)
            others += group->count;
        else
            tallies[i] = (Tally){kind.one, kind.many, tallies[i].count + group->count,
                                 tallies[i].count == 0 && shares_a_fault(group)};
    }
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < HEADLINE_KINDS && tallies[i].count > 0; i++)
        append_tally(g_string_append(text, i > 0 ? ", " : ""), &tallies[i], tallies[1].count == 0);
    if (others > 0)
        g_string_append_printf(text, " and %zu more", others);
    return g_string_free(text, FALSE);
}

static bool stage_is(const Report *report, StageId id, StageStatus status)
{
    const StageResult *stage = report_stage(report, id);
    return stage != NULL && stage->status == status;
}

/* Appends what the table of packages shows that is more than an ordinary bump. True if any. */
static bool describe_packages(const Report *report, GPtrArray *parts)
{
    size_t lowered = 0;
    bool has_accepted = false;
    FOR_EACH(const Finding, finding, report->findings) {
        lowered += finding->lowered.by != NULL && finding->allowed.by == NULL;
        has_accepted |= finding->advisories != NULL && finding->allowed.at != NULL;
    }
    PackageNews news = package_changes_news(report->packages);
    const char *more = news.is_cut ? " or more" : "";
    if (lowered > 0)
        g_ptr_array_add(parts, lowered == 1
                                   ? g_strdup("1 advisory lowered to a note")
                                   : g_strdup_printf("%zu advisories lowered to notes", lowered));
    else if (news.with_advisories > 0 && !has_accepted)
        g_ptr_array_add(parts,
                        g_strdup_printf("%zu%s package%s with new advisories", news.with_advisories,
                                        more, plural(news.with_advisories)));
    if (news.downgraded > 0)
        g_ptr_array_add(parts, g_strdup_printf("%zu%s package%s downgraded", news.downgraded, more,
                                               plural(news.downgraded)));
    if (news.still_imported > 0)
        g_ptr_array_add(parts, g_strdup_printf("%zu removed package%s still imported",
                                               news.still_imported, plural(news.still_imported)));
    return news.with_advisories + news.downgraded + news.still_imported > 0;
}

/* "nothing new in lint, secrets or dependencies", of the stages that looked and lifted nothing. */
static void describe_clean_stages(const Report *report, bool has_package_news, GPtrArray *parts)
{
    static const char *const subjects[] = {"lint", "secrets", "dependencies"};
    bool lifted[STAGE_COUNT] = {[STAGE_SCA] = has_package_news};
    FOR_EACH(const Finding, finding, report->findings)
        lifted[finding->stage] |= finding->allowed.at != NULL || finding->lowered.by != NULL;
    g_autoptr(GPtrArray) clean = g_ptr_array_new();
    for (StageId id = STAGE_LINT; id <= STAGE_SCA; id++) {
        bool idle = stage_is(report, id, STATUS_SKIPPED) && !report_stage(report, id)->not_run;
        if (!lifted[id] && (idle || stage_is(report, id, STATUS_PASSED)))
            g_ptr_array_add(clean, (char *)subjects[id]);
    }
    if (clean->len == 0)
        return;
    const char *last = g_ptr_array_steal_index(clean, clean->len - 1);
    g_autofree char *rest = list_join(clean, ", ");
    g_ptr_array_add(parts, g_strdup_printf("nothing %s in %s%s%s",
                                           report->change.kind == CHANGE_PULL ? "new" : "found",
                                           rest, clean->len > 0 ? " or " : "", last));
}

static char *describe_pass(const Report *report)
{
    if (report->change.kind == CHANGE_PULL && report->change.commits == 0)
        return g_strdup("there is no change; the base already holds the head");
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    size_t accepted = 0;
    FOR_EACH(const Finding, finding, report->findings)
        accepted += finding->allowed.at != NULL;
    if (accepted > 0)
        g_ptr_array_add(
            parts, g_strdup_printf("%zu finding%s accepted in review", accepted, plural(accepted)));
    bool has_package_news = describe_packages(report, parts);
    const StageResult *broad = report_stage(report, STAGE_BROAD);
    bool tested = stage_is(report, STAGE_BROAD, STATUS_PASSED) && !broad->not_run;
    if (tested)
        g_ptr_array_add(parts, g_strdup(broad->brief
                                            ?: broad->nothing_passed ? "no test passed"
                                                                     : "the tests pass"));
    g_autofree char *unrun = function_accounts_describe_unrun(report->functions);
    if (unrun != NULL && tested)
        g_ptr_array_add(parts, g_strconcat("but none runs ", unrun, NULL));
    else
        describe_clean_stages(report, has_package_news, parts);
    if (broad != NULL && !report->partial && broad->status != STATUS_PASSED &&
        !stage_is(report, STAGE_FOCUSED, STATUS_PASSED))
        g_ptr_array_add(parts, g_strdup("no tests ran"));
    return parts->len > 0 ? list_join(parts, ", ") : g_strdup("nothing to report");
}

static bool is_about_something_else(const Finding *finding, G_GNUC_UNUSED void *data)
{
    return !finding->stage_not_run;
}

/* Lifting the finding that stopped a stage must not turn the stage's absence into a pass. This is
 * raised afresh each time, or the same approval would lift it when the result is posted again. */
static void account_for_stopped_stages(Report *report)
{
    finding_list_keep(report->findings, is_about_something_else, NULL);
    if (verdict_of(report->findings) == VERDICT_BLOCK)
        return;
    FOR_EACH(StageResult, stage, report->stages) {
        if (!stage->not_run || (report->partial && stage->not_run == NOT_RUN_LEFT_OUT))
            continue;
        Finding *finding = finding_add_incomplete(
            report->findings, NULL,
            "The %s stage did not run, and the finding that stopped it has been lifted",
            stage_names[stage->id]);
        text_set(&finding->remedy, "Run gate again.");
        finding_identify(finding, STRINGS(finding->message));
        finding->stage = stage->id;
        finding->stage_not_run = true;
        finding->action = ACTION_REVIEW;
        stage->status = STATUS_ERROR;
    }
}

void report_conclude(Report *report, const RuleSet *rules)
{
    account_for_stopped_stages(report);
    finding_list_sort(report->findings);
    FOR_EACH(StageResult, stage, report->stages) {
        bool holds = report_count_in_stage(report, stage->id, ACTION_BLOCK) > 0 ||
                     report_count_in_stage(report, stage->id, ACTION_REVIEW) > 0;
        if (stage->status == STATUS_FAILED || (holds && stage->status != STATUS_ERROR))
            stage->status = holds ? STATUS_FAILED : STATUS_PASSED;
    }
    report->verdict = verdict_of(report->findings);
    g_free(report->headline);
    if (report->verdict == VERDICT_PASS)
        report->headline = describe_pass(report);
    else
        report->headline = describe_findings(
            report, report->verdict == VERDICT_BLOCK ? ACTION_BLOCK : ACTION_REVIEW, rules);
}

ExitStatus report_exit_status(const Report *report)
{
    if (report->report_only || report->verdict == VERDICT_PASS)
        return EXIT_PASS;
    return report->verdict == VERDICT_REVIEW ? EXIT_REVIEW : EXIT_BLOCK;
}
