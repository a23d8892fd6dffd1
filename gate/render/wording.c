#include "gate/render/wording.h"

#include "gate/core/rule.h"
#include "gate/render/functions.h"

const char *const stage_titles[] = {"Lint",  "Secrets",       "Dependencies",
                                    "Setup", "Focused tests", "Broad tests"};
const char *const verdict_titles[] = {"Blocked", "Needs review", "Passed"};

bool wording_only_incomplete(const Report *report)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->action != ACTION_NOTE && !text_equal(finding->rule, RULE_INCOMPLETE))
            return false;
    }
    return report->verdict == VERDICT_REVIEW;
}

bool wording_needs_excerpt(const Finding *finding)
{
    return !text_empty(finding->excerpt) &&
           (finding->is_reproduced ||
            strings_contain(STRINGS("test/survivor", "test/hollow", "test/behavior"),
                            finding->rule));
}

char *wording_duration(gint64 milliseconds)
{
    int seconds = (int)(milliseconds / 1000);
    int hours = seconds / 3600;
    if (hours >= 48)
        return g_strdup_printf("%d d %d h", hours / 24, hours % 24);
    if (hours >= 2)
        return g_strdup_printf("%d h %d min", hours, seconds / 60 % 60);
    if (seconds >= 120)
        return g_strdup_printf("%d min %d s", seconds / 60, seconds % 60);
    if (seconds >= 10)
        return g_strdup_printf("%d s", seconds);
    if (milliseconds >= 100)
        return g_strdup_printf("%d.%d s", seconds, (int)(milliseconds % 1000 / 100));
    return g_strdup_printf("%d ms", (int)milliseconds);
}

char *wording_place(const char *path, unsigned line)
{
    return path == NULL || line == 0 ? g_strdup(path) : g_strdup_printf("%s:%u", path, line);
}

char *wording_allowance(const Finding *finding)
{
    const Allowance *allowed = &finding->allowed;
    const char *reason = allowed->reason != NULL ? allowed->reason : "no reason given";
    if (allowed->by == NULL)
        return NULL;
    if (allowed->at == NULL)
        return g_strdup_printf("allowed by %s: %s", allowed->by, reason);
    return g_strdup_printf("%s by `%s`%s%.10s: %s",
                           allowed->lifted == ACTION_BLOCK ? "overridden" : "accepted", allowed->by,
                           text_empty(allowed->at) ? "" : " on ", allowed->at, reason);
}

static char *describe_not_run(const Report *report)
{
    static const char *const subjects[] = {"lint",  "secrets",           "dependencies",
                                           "setup", "the focused tests", "the broad tests"};
    g_autoptr(GString) text = g_string_new(NULL);
    const char *reason = NULL;
    FOR_EACH(const StageResult, stage, report->stages) {
        if (!stage->not_run)
            continue;
        if (reason != NULL && !text_equal(reason, stage->reason))
            g_string_append_printf(text, " (%s)", reason);
        g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", subjects[stage->id]);
        reason = stage->reason != NULL ? stage->reason : "no reason given";
    }
    return reason != NULL ? g_strdup_printf("Not run: %s (%s).", text->str, reason) : NULL;
}

static char *describe_unchecked(const Report *report)
{
    enum { NAMED = 5 };
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    FOR_EACH(const FileAccount, file, report->files) {
        if (file_account_is_unchecked_code(file) && count++ < NAMED)
            g_string_append_printf(names, "%s`%s`", count > 1 ? ", " : "", file->path);
    }
    if (count > NAMED)
        g_string_append_printf(names, " and %zu more", count - NAMED);
    return count > 0 ? g_strdup_printf("No test or linter checked %s.", names->str) : NULL;
}

static void add_if_any(GPtrArray *lines, char *line)
{
    if (line != NULL)
        g_ptr_array_add(lines, line);
}

GStrv wording_caveats(const Report *report)
{
    GPtrArray *lines = g_ptr_array_new();
    char *not_run = describe_not_run(report);
    add_if_any(lines, not_run);
    /* After a stage that did not run, it would only repeat the list of the changed files. */
    if (not_run == NULL && report->shard.count == 1)
        add_if_any(lines, describe_unchecked(report));
    if (report->verdict != VERDICT_BLOCK) {
        add_if_any(lines, functions_describe_unmeasured(report->functions));
        add_if_any(lines, functions_describe_untried(report->functions));
    }
    if (report->partial)
        g_ptr_array_add(lines, g_strdup("This is a partial run, not the whole gate."));
    if (report->shard.count > 1)
        g_ptr_array_add(lines,
                        g_strdup_printf("This is shard %u of %u; `gate merge` gives the verdict.",
                                        report->shard.index, report->shard.count));
    if (report->change.conflict)
        g_ptr_array_add(lines,
                        g_strdup("The change conflicts with the base, so commands ran on its "
                                 "head alone, not on what would land."));
    if (report->change.uncommitted_left_out)
        g_ptr_array_add(lines, g_strdup("Your uncommitted work was left out; commit it, or give "
                                        "`--worktree`."));
    if (report->agent != NULL)
        g_ptr_array_add(
            lines, g_strdup_printf("An AI author is declared by the %s, so stricter rules apply.",
                                   report->agent));
    if (report->report_only && report->verdict != VERDICT_PASS)
        g_ptr_array_add(lines, g_strdup("The policy has `mode: report`, so this fails nothing."));
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

char *wording_deadline(const Report *report)
{
    g_autofree char *midnight = g_strconcat(report->review.deadline, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) due = midnight ? g_date_time_new_from_iso8601(midnight, NULL) : NULL;
    return due != NULL ? g_date_time_format(due, "%-d %B") : NULL;
}

char *wording_owners(const Report *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!strings_empty((Strings)report->review.owners)) {
        g_autofree char *owners = g_strjoinv("`, `", report->review.owners);
        g_string_printf(text, "Owner%s: `%s`", plural(g_strv_length(report->review.owners)),
                        owners);
    }
    g_autofree char *day = wording_deadline(report);
    if (day != NULL)
        g_string_append_printf(text, "%s by %s", text->len > 0 ? "," : "Due", day);
    return text->len > 0 ? g_strconcat(text->str, ".", NULL) : NULL;
}

static void describe_sides(GString *text, const Report *report, const char *base_name)
{
    if (report->change.worktree)
        g_string_append(text, "the working tree");
    else
        g_string_append_printf(text, "`%.7s`", report->change.head.hex);
    if (report->change.kind != CHANGE_PULL) {
        g_string_append(text,
                        report->change.kind == CHANGE_HISTORY ? " and its history" : ", whole");
        return;
    }
    bool merged = object_id_is_set(&report->change.tested) && !report->change.conflict;
    g_string_append(text, merged ? " merged into " : " against ");
    if (g_str_has_prefix(report->change.base.hex, base_name))
        g_string_append_printf(text, "`%.7s`", report->change.base.hex);
    else
        g_string_append_printf(text, "`%s@%.7s`", base_name, report->change.base.hex);
}

char *wording_provenance(const Report *report)
{
    const char *base_name = report->change.base_name != NULL ? report->change.base_name : "";
    GString *text = g_string_new(NULL);
    describe_sides(text, report, base_name);
    if (report->policy_source == NULL || text_equal(report->policy_source, "defaults"))
        g_string_append(text, " · default policy");
    else
        g_string_append_printf(
            text, " · policy from `%s`",
            report->policy_from_base && !text_empty(base_name) ? base_name : report->policy_source);
    const char *weakest = NULL;
    FOR_EACH(const StageResult, stage, report->stages) {
        if (vocabulary_find(isolation_names, stage->isolation) >
            vocabulary_find(isolation_names, weakest))
            weakest = stage->isolation;
    }
    const char *network = json_get_text(report->environment, "network");
    if (weakest != NULL)
        g_string_append_printf(text, " · sandbox: %s%s%s", weakest, network != NULL ? ", " : "",
                               network != NULL ? network : "");
    return g_string_free(text, FALSE);
}
