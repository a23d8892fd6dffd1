/* Who has to decide, by when, and how. */
#include "gate/cli/hosting/review.h"

#include "gate/cli/hosting/decisions.h"
#include "gate/cli/hosting/recall.h"
#include "gate/cli/policy_source.h"
#include "gate/forge/review/codeowners.h"

#define CODEOWNERS_SIZE_LIMIT (3 * MIB)
enum { OWNED_PATH_LIMIT = 200 };

/* A finding that has no place belongs to whoever owns the policy. */
static GPtrArray *list_undecided_paths(const Report *report)
{
    GPtrArray *paths = g_ptr_array_new();
    FOR_EACH(const Finding, finding, report->findings) {
        const char *path = finding->path ?: POLICY_PATH;
        if (finding->action != ACTION_NOTE && paths->len < OWNED_PATH_LIMIT &&
            !list_has_string(paths, path))
            g_ptr_array_add(paths, (char *)path);
    }
    g_ptr_array_add(paths, NULL);
    return paths;
}

static GStrv find_owners(const BaseFiles *base, const Policy *policy, const Report *report)
{
    if (!strings_empty(policy->review.owners))
        return g_strdupv((char **)policy->review.owners);
    if (!object_id_is_set(&base->commit))
        return NULL;
    const Forge *forge = hosting_named_forge(base->hosting);
    const ForgeKind *kind = forge != NULL ? forge->kind : &forge_github;
    g_autoptr(Blob) file = base_files_read(base, kind->codeowners, CODEOWNERS_SIZE_LIMIT, NULL);
    g_autoptr(GPtrArray) paths = list_undecided_paths(report);
    return file != NULL ? codeowners_find(file, kind->codeowners_use_regex, (Strings)paths->pdata)
                        : NULL;
}

/* Running again on the same head does not put it off. */
static char *find_deadline(const Hosting *hosting, const Report *report, guint64 allowed_ms)
{
    g_autoptr(GDateTime) since = comment_state_since(hosting->decisions.last, &report->change.head);
    g_autoptr(GDateTime) due = g_date_time_add_seconds(since, (double)allowed_ms / 1000);
    return allowed_ms > 0 && due != NULL ? g_date_time_format(due, "%F") : NULL;
}

static GStrv without_authors(const Hosting *hosting, GStrv owners)
{
    g_autoptr(GStrvBuilder) others = g_strv_builder_new();
    FOR_EACH_STRING(owner, owners) {
        if (authors_explain(hosting->decisions.authors, owner_name(owner)) == NULL)
            g_strv_builder_add(others, owner);
    }
    return g_strv_builder_end(others);
}

static DecisionHelp *explain_acceptance(const Hosting *hosting, const Policy *policy,
                                        const Report *report)
{
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    FOR_EACH(const char, remark, hosting->decisions.remarks)
        g_strv_builder_add(remarks, remark);
    DecisionHelp *help = g_new(DecisionHelp, 1);
    *help = (DecisionHelp){
        .only_owners = !strings_empty(policy->review.owners),
        .approvers = without_authors(hosting, report->review.owners),
        .self = policy->review.self,
        .overrides_in_comments = hosting->forge->kind->overrides_in_comments,
        .remarks = g_strv_builder_end(remarks),
    };
    return help;
}

void hosting_review_report(const BaseFiles *base, const Policy *policy, Report *report)
{
    Hosting *hosting = base->hosting;
    const Forge *forge = hosting_named_forge(hosting);
    text_set(&report->pull.project, forge != NULL ? forge->project : NULL);
    report->pull.number = hosting_has_pull(hosting) ? hosting->event.pull.number : 0;
    if (hosting->options->variant != NULL) {
        text_set(&report->variant.name, hosting->options->variant);
        report->variant.count = (unsigned)hosting->options->variants;
    }
    hosting->comment_when = policy->review.comment;
    hosting->requests_reviews = policy->review.request;
    g_free(hosting->judged);
    hosting->judged = recall_identify(hosting, policy, report);
    hosting_apply_approvals(hosting, policy, report);
    if (report->reused && forge != NULL && hosting->event.kind == EVENT_PULL)
        recall_link_evidence(hosting, report);

    g_clear_pointer(&hosting->help, decision_help_free);
    g_clear_pointer(&report->review.owners, g_strfreev);
    g_clear_pointer(&report->review.deadline, g_free);
    if (report->verdict == VERDICT_PASS || report->report_only)
        return;
    report->review.owners = find_owners(base, policy, report);
    report->review.deadline = find_deadline(hosting, report, policy->review.deadline_ms);
    if (forge != NULL && hosting->event.kind == EVENT_PULL && hosting->doubt == NULL)
        hosting->help = explain_acceptance(hosting, policy, report);
}

void hosting_review(Hosting *hosting, Run *run)
{
    const BaseFiles base = {hosting, run->view, run->change->base};
    hosting_report_doubt(hosting, run->report);
    hosting_review_report(&base, run->policy, run->report);
}
