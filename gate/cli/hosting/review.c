/* Who has to decide, by when, and what they have decided. */
#include "gate/cli/hosting/state.h"
#include "gate/cli/policy_source.h"
#include "gate/forge/review/approvals.h"
#include "gate/forge/review/codeowners.h"
#include "gate/forge/sticky_comment.h"
#include "gate/render/escape.h"

#define CODEOWNERS_SIZE_LIMIT (3 * MIB)
enum { OWNED_PATH_LIMIT = 200 };

static Blob *read_base_file(const BaseFiles *base, const char *path, size_t limit, GError **error)
{
    if (base->view != NULL)
        return view_read(base->view, &base->commit, path, limit, error);
    Forge *forge = base->hosting->forge;
    return forge->kind->read_file(forge, base->commit.hex, path, error);
}

Blob *base_files_read(const BaseFiles *base, Strings paths, size_t limit, GError **error)
{
    FOR_EACH_STRING(path, paths) {
        g_autoptr(GError) cause = NULL;
        Blob *file = read_base_file(base, path, limit, &cause);
        if (cause != NULL && !error_is(cause, GATE_ERROR_NOT_FOUND))
            g_propagate_error(error, g_steal_pointer(&cause));
        if (cause == NULL)
            return file;
    }
    return fail_null(error, GATE_ERROR_NOT_FOUND, "%s is not at the base", paths[0]);
}

/* A finding that has no place belongs to whoever owns the policy. */
static GPtrArray *list_undecided_paths(const Report *report)
{
    GPtrArray *paths = g_ptr_array_new();
    FOR_EACH(const Finding, finding, report->findings) {
        const char *path = finding->path ?: POLICY_PATH;
        if (finding->action != ACTION_NOTE && paths->len < OWNED_PATH_LIMIT &&
            !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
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
    g_autoptr(GDateTime) since = comment_state_since(hosting->comment_state, report);
    g_autoptr(GDateTime) due = g_date_time_add_seconds(since, (double)allowed_ms / 1000);
    return allowed_ms > 0 && due != NULL ? g_date_time_format(due, "%F") : NULL;
}

static void read_last_comment(Hosting *hosting, Report *report)
{
    g_clear_pointer(&report->fixed, g_strfreev);
    if (!hosting->options->post || hosting->token == NULL || hosting->forge == NULL ||
        !hosting_has_comment(hosting, report))
        return;
    g_autofree char *name = hosting_status_name(hosting, report);
    const StickyPlace place = {hosting->event.pull.number, name, &report->change.head};
    hosting->comment_state = sticky_read_state(hosting->forge, &place);
    if (hosting->comment_state != NULL)
        report->fixed = comment_state_find_fixed(hosting->comment_state, report);
}

static bool collect_approvals(Hosting *hosting, const Policy *policy, ApprovalList *approvals,
                              GPtrArray *remarks, GError **error)
{
    const Event *event = &hosting->event;
    Forge *forge = hosting_forge(hosting, error);
    /* The queue's event, and GitLab's, do not name the author. */
    bool complete = event->kind == EVENT_PULL && event->pull.author.login != NULL;
    g_auto(Pull) loaded = {0};
    if (forge == NULL ||
        (!complete && !forge->kind->load_pull(forge, event->pull.number, &loaded, error)))
        return false;
    /* A push takes a pull request out of the queue, so there its present head is the queued one. */
    if (event->kind == EVENT_PULL)
        loaded.head = event->pull.head;

    const Approvers approvers = {policy->review.owners, policy->review.self};
    return approvals_collect(forge, complete ? &event->pull : &loaded, &approvers, approvals,
                             remarks, error);
}

static void warn_of_unused_overrides(const ApprovalList *approvals, const Report *report)
{
    FOR_EACH(const Approval, approval, approvals) {
        bool used = approval->fingerprint == NULL;
        FOR_EACH(const Finding, finding, report->findings)
            used = used || text_equal(finding->fingerprint, approval->fingerprint);
        if (!used)
            terminal_say("%s's override does nothing: no finding has the fingerprint %s",
                         approval->by, approval->fingerprint);
    }
}

static bool has_pull(const Hosting *hosting)
{
    EventKind kind = hosting->event.kind;
    return (kind == EVENT_PULL || kind == EVENT_QUEUE) && hosting->event.pull.number > 0;
}

static bool can_ask_for_approvals(const Hosting *hosting)
{
    return has_pull(hosting) && hosting->token != NULL;
}

const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy)
{
    if (hosting->early_approvals == NULL && can_ask_for_approvals(hosting)) {
        g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
        hosting->early_approvals = approval_list_new();
        collect_approvals(hosting, policy, hosting->early_approvals, remarks, NULL);
    }
    return hosting->early_approvals;
}

/* They are asked for again: one may have been given or withdrawn while the tests ran. */
static void apply_approvals(Hosting *hosting, const Policy *policy, Report *report)
{
    g_autoptr(ApprovalList) approvals = approval_list_new();
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    approvals_apply(approvals, report->findings);
    if (can_ask_for_approvals(hosting) && verdict_of(report->findings) != VERDICT_PASS &&
        !collect_approvals(hosting, policy, approvals, remarks, &cause))
        terminal_say("cannot read all the approvals, so some may not count yet: %s",
                     cause->message);
    FOR_EACH(const char, remark, remarks)
        terminal_say("%s", remark);
    approvals_apply(approvals, report->findings);
    warn_of_unused_overrides(approvals, report);
    report_conclude(report, policy->known_rules);
}

static char *explain_acceptance(const ForgeKind *kind, const Policy *policy, const Report *report)
{
    bool blocked = report->verdict == VERDICT_BLOCK;
    GString *text = g_string_new(NULL);
    if (blocked)
        g_string_append_printf(text,
                               "If a finding is wrong, someone else with write access can approve "
                               "this commit with `gate: override FINGERPRINT REASON` %s.",
                               kind->override_place);
    else
        g_string_append(text, "To accept, approve this commit (write access, not the author).");
    if (policy->review.self)
        g_string_append_printf(text,
                               " An author with admin rights can comment `gate: accept %s`%s.",
                               report->change.head.hex, blocked ? " and that line" : "");
    return g_string_free(text, FALSE);
}

void hosting_review_report(const BaseFiles *base, const Policy *policy, Report *report)
{
    Hosting *hosting = base->hosting;
    const Forge *forge = hosting_named_forge(hosting);
    text_set(&report->pull.project, forge != NULL ? forge->project : NULL);
    report->pull.number = has_pull(hosting) ? hosting->event.pull.number : 0;
    apply_approvals(hosting, policy, report);
    read_last_comment(hosting, report);

    g_clear_pointer(&report->review.owners, g_strfreev);
    g_clear_pointer(&report->review.deadline, g_free);
    if (report->verdict == VERDICT_PASS || report->report_only)
        return;
    report->review.owners = find_owners(base, policy, report);
    report->review.deadline = find_deadline(hosting, report, policy->review.deadline_ms);
    if (forge != NULL && hosting->event.kind == EVENT_PULL)
        hosting->how_to_accept = explain_acceptance(forge->kind, policy, report);
}

void hosting_review(Hosting *hosting, Run *run)
{
    const BaseFiles base = {hosting, run->view, run->change->base};
    hosting_review_report(&base, run->policy, run->report);
}
