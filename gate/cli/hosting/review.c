/* Who has to decide, by when, and how. */
#include "gate/cli/hosting/state.h"
#include "gate/cli/policy_source.h"
#include "gate/forge/review/codeowners.h"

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
    g_autoptr(GDateTime) since = comment_state_since(hosting->comment_state, &report->change.head);
    g_autoptr(GDateTime) due = g_date_time_add_seconds(since, (double)allowed_ms / 1000);
    return allowed_ms > 0 && due != NULL ? g_date_time_format(due, "%F") : NULL;
}

static char *explain_acceptance(const Hosting *hosting, const Policy *policy, const Report *report)
{
    const ForgeKind *kind = hosting->forge->kind;
    bool blocked = report->verdict == VERDICT_BLOCK;
    GString *text = g_string_new(NULL);
    if (blocked)
        g_string_append_printf(text,
                               "If a finding is wrong, someone else with write access can approve "
                               "this commit with `gate: override FINGERPRINT REASON` %s.",
                               kind->override_place);
    else if (hosting->outrun_by != NULL)
        g_string_append_printf(text,
                               "`%s` approved before this was posted. To accept it, approve this "
                               "commit again.",
                               hosting->outrun_by);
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
    report->pull.number = hosting_has_pull(hosting) ? hosting->event.pull.number : 0;
    if (hosting->options->variant != NULL) {
        text_set(&report->variant.name, hosting->options->variant);
        report->variant.count = (unsigned)hosting->options->variants;
    }
    hosting_apply_approvals(hosting, policy, report);

    g_clear_pointer(&report->review.owners, g_strfreev);
    g_clear_pointer(&report->review.deadline, g_free);
    if (report->verdict == VERDICT_PASS || report->report_only)
        return;
    report->review.owners = find_owners(base, policy, report);
    report->review.deadline = find_deadline(hosting, report, policy->review.deadline_ms);
    if (forge != NULL && hosting->event.kind == EVENT_PULL && hosting->doubt == NULL)
        hosting->how_to_accept = explain_acceptance(hosting, policy, report);
}

void hosting_review(Hosting *hosting, Run *run)
{
    const BaseFiles base = {hosting, run->view, run->change->base};
    hosting_report_doubt(hosting, run->report);
    hosting_review_report(&base, run->policy, run->report);
}
