#include "gate/render/markdown_decision.h"

#include "gate/render/escape.h"
#include "gate/render/markdown_finding.h"
#include "gate/render/wording.h"

enum { SHOWN_REMARKS = 3, SHOWN_NAMES = 6, OPEN_LINES = 2, SENTENCE_LIMIT = 600 };

void decision_help_free(DecisionHelp *help)
{
    g_strfreev(help->approvers);
    g_strfreev(help->remarks);
    g_strfreev(help->requested);
    g_free(help);
}

static size_t length_of(GStrv names)
{
    return names != NULL ? g_strv_length(names) : 0;
}

/* "`@a`, `@b` or `@c`" */
static void append_names(GString *text, GStrv names, const char *last)
{
    size_t count = length_of(names);
    for (size_t i = 0; i < MIN(count, SHOWN_NAMES); i++)
        g_string_append_printf(text, "%s`%s`",
                               i == 0           ? ""
                               : i + 1 == count ? last
                                                : ", ",
                               names[i]);
    if (count > SHOWN_NAMES)
        g_string_append_printf(text, "%s%zu more", last, count - SHOWN_NAMES);
}

static bool has_approvers(const DecisionHelp *help)
{
    return !help->only_owners || !strings_empty((Strings)help->approvers);
}

static void append_who(GString *text, const DecisionHelp *help)
{
    if (help->only_owners)
        append_names(text, help->approvers, " or ");
    g_string_append(text, help->only_owners ? " (with write access, and not an author)"
                                            : "anyone with write access who is not an author");
}

static void append_remarks(GString *out, const DecisionHelp *help)
{
    size_t count = length_of(help->remarks);
    for (size_t i = 0; i < MIN(count, SHOWN_REMARKS); i++) {
        g_autofree char *sentence = g_strconcat(help->remarks[i], ".", NULL);
        markdown_append_paragraph(g_string_append(out, "⚠️ "), sentence, SENTENCE_LIMIT);
    }
    if (count > SHOWN_REMARKS)
        g_string_append_printf(out, "The job's log has %zu more such.\n\n", count - SHOWN_REMARKS);
}

/* Each owner is named once, if that can be done. */
static void append_owners(GString *text, const Report *report, const DecisionHelp *help)
{
    size_t requested = help != NULL ? length_of(help->requested) : 0;
    bool are_named = help != NULL && (help->only_owners || requested == length_of(help->approvers));
    g_autofree char *day = are_named ? wording_deadline(report) : NULL;
    g_autofree char *owners = are_named ? NULL : wording_owners(report);
    if (requested > 0)
        append_names(g_string_append(text, " Review was requested from "), help->requested,
                     " and ");
    if (day != NULL)
        g_string_append_printf(text, "%s by %s", requested > 0 ? "," : " Due", day);
    g_string_append(text, requested > 0 || day != NULL ? "." : "");
    if (owners != NULL)
        g_string_append_printf(text, " %s", owners);
}

static void append_acceptance(GString *out, const Report *report, const DecisionHelp *help)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (help != NULL && has_approvers(help)) {
        append_who(g_string_append(text, "To accept, "), help);
        g_string_append(text, " can approve this commit.");
    }
    append_owners(text, report, help);
    if (help != NULL && help->self)
        g_string_append_printf(text, " An author with admin rights can comment `gate: accept %s`.",
                               report->change.head.hex);
    markdown_append_paragraph(out, text->str + strspn(text->str, " "), SENTENCE_LIMIT);
}

typedef struct {
    GString *text;
    size_t count, left_out;
} OverrideLines;

static OverrideLines write_override_lines(const FindingGroups *groups, size_t room)
{
    OverrideLines lines = {g_string_new(NULL)};
    FOR_EACH(const FindingGroup, group, groups) {
        size_t start = lines.text->len;
        g_autoptr(GPtrArray) named = g_ptr_array_new();
        FOR_EACH(Finding, member, group->members) {
            if (member->action == ACTION_BLOCK)
                g_ptr_array_add(named, member);
        }
        g_ptr_array_extend(named, group->echoes, NULL, NULL);
        FOR_EACH(const Finding, finding, named) {
            if (lines.text->len < room)
                g_string_append_printf(lines.text, "%s%s",
                                       lines.text->len == start ? "gate: override " : ",",
                                       finding->fingerprint);
            else
                lines.left_out++;
        }
        lines.count += lines.text->len > start;
        g_string_append(lines.text, lines.text->len > start ? " " REASON_TO_REPLACE "\n" : "");
    }
    return lines;
}

static void append_override(GString *out, const Report *report, const FindingGroups *groups,
                            const DecisionHelp *help, size_t room)
{
    const OverrideLines lines = write_override_lines(groups, room);
    g_autoptr(GString) block = lines.text;
    const char *what = lines.count == 1 ? "this line" : "its line";
    g_autoptr(GString) text =
        g_string_new(lines.count == 1 ? "If this is wrong, " : "If an item is wrong, ");
    if (has_approvers(help)) {
        append_who(text, help);
        g_string_append_printf(text,
                               help->overrides_in_comments
                                   ? " can approve, and comment with %s, ending in a reason."
                                   : " can approve with %s, ending in a reason.",
                               what);
    }
    if (help->self)
        g_string_append_printf(text,
                               "%s author with admin rights can comment with %s and `gate: accept "
                               "%s`.",
                               has_approvers(help) ? " An" : "an", what, report->change.head.hex);
    if (lines.count > OPEN_LINES)
        g_string_append(out, "<details><summary>How to override</summary>\n\n");
    markdown_append_paragraph(out, text->str, SENTENCE_LIMIT);
    markdown_append_block(out, block->str, "text", "");
    if (lines.left_out > 0)
        g_string_append_printf(out, "\n`report.json` has the fingerprints of the other %zu.\n",
                               lines.left_out);
    g_string_append(out, lines.count > OPEN_LINES ? "\n</details>\n\n" : "\n");
}

void markdown_append_decision(GString *out, const Report *report, const FindingGroups *groups,
                              const DecisionHelp *help, size_t room)
{
    if (report->verdict == VERDICT_PASS || report->report_only)
        return;
    if (help != NULL)
        append_remarks(out, help);
    bool is_stuck = help != NULL && !has_approvers(help) && !help->self;
    if (is_stuck)
        markdown_append_paragraph(
            out,
            "Nobody can accept this: everyone in `review.owners` is an author. "
            "Add an owner to the policy, or set `review.self`.",
            SENTENCE_LIMIT);
    else if (report->verdict == VERDICT_REVIEW)
        append_acceptance(out, report, help);
    else if (help != NULL)
        append_override(out, report, groups, help, room);
}
