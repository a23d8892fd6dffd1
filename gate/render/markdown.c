#include "gate/render/markdown.h"

#include "gate/render/escape.h"
#include "gate/render/functions.h"
#include "gate/render/markdown_finding.h"
#include "gate/render/packages.h"
#include "gate/render/replay_repair.h"
#include "gate/render/wording.h"

enum {
    DEFAULT_SIZE_LIMIT = 60000,
    SHOWN_ITEMS = 5,
    SENTENCE_LIMIT = 500,
    BRIEF_LIMIT = 48,
    /* For the lines that count what did not fit, and the tags around lists. */
    RESERVED_BYTES = 600,
};

typedef struct {
    const Report *report;
    const MarkdownOptions *options;
    size_t room; /* bytes that findings may still take */
} Page;

char *render_verdict_line(const Report *report)
{
    return g_strdup_printf("%s: %s", verdict_titles[report->verdict],
                           report->headline != NULL ? report->headline : "");
}

static void append_sentence(GString *out, const char *text)
{
    g_autofree char *clipped = text_clip(text, SENTENCE_LIMIT);
    markdown_append_prose(out, clipped);
}

static void append_paragraph(GString *out, const char *text)
{
    if (text_empty(text))
        return;
    append_sentence(out, text);
    g_string_append(out, "\n\n");
}

static void append_heading(GString *out, const Report *report)
{
    static const char *const signs[] = {"⛔", "👀", "✅"};
    g_autofree char *line = render_verdict_line(report);
    g_string_append_printf(out, "### %s ",
                           wording_only_incomplete(report) ? "⚠️" : signs[report->verdict]);
    append_paragraph(out, line);
}

/* Moves `text` to `out` if there is room. Once one does not fit, no lesser one takes its place. */
static bool spend(Page *page, GString *out, const GString *text)
{
    bool fits = text->len <= page->room;
    page->room = fits ? page->room - text->len : 0;
    if (fits)
        g_string_append_len(out, text->str, (gssize)text->len);
    return fits;
}

static void append_left_out(GString *out, size_t count)
{
    if (count > 0)
        g_string_append_printf(out, "\n%zu more did not fit here; `report.json` has them all.\n",
                               count);
}

static void append_items(Page *page, GString *out)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    g_autoptr(GString) item = g_string_new(NULL);
    const Finding *earlier = NULL;
    size_t count = 0;
    size_t left_out = 0;
    FOR_EACH(const Finding, finding, page->report->findings) {
        if (finding->action == ACTION_NOTE || wording_repeats(finding, earlier))
            continue;
        earlier = finding;
        count++;
        if (page->room > 0)
            markdown_append_item(g_string_truncate(item, 0), page->report, finding, count,
                                 page->options);
        left_out += !spend(page, count <= SHOWN_ITEMS ? out : folded, item);
    }
    if (folded->len > 0)
        g_string_append_printf(out, "\n<details><summary>%zu more</summary>\n\n%s\n</details>\n",
                               count - SHOWN_ITEMS, folded->str);
    append_left_out(out, left_out);
    if (count > 0)
        g_string_append_c(out, '\n');
}

/* What a person lifted shows in the open; other notes are folded away. */
static void append_notes(Page *page, GString *out, bool lifted_by_a_person)
{
    g_autoptr(GString) item = g_string_new(NULL);
    size_t start = out->len;
    size_t left_out = 0;
    FOR_EACH(const Finding, finding, page->report->findings) {
        if (finding->action != ACTION_NOTE || (finding->allowed.at != NULL) != lifted_by_a_person)
            continue;
        if (page->room > 0)
            markdown_append_note(g_string_truncate(item, 0), page->report, finding, page->options);
        left_out += !spend(page, out, item);
    }
    append_left_out(out, left_out);
    if (out->len > start)
        g_string_append_c(out, '\n');
}

static void append_fixed(GString *out, const Report *report)
{
    size_t count = report->fixed != NULL ? g_strv_length(report->fixed) : 0;
    if (count == 0)
        return;
    g_string_append(out, "Fixed since the last push: ");
    for (size_t i = 0; i < MIN(count, SHOWN_ITEMS); i++) {
        g_string_append(out, i > 0 ? "; " : "");
        append_sentence(out, report->fixed[i]);
    }
    if (count > SHOWN_ITEMS)
        g_string_append_printf(out, "; and %zu more", count - SHOWN_ITEMS);
    g_string_append(out, ".\n\n");
}

static void append_replay_repair(GString *out, const Report *report)
{
    g_autoptr(GPtrArray) lines = replay_repair_lines(report);
    FOR_EACH(const char, line, lines) {
        size_t bullet = g_str_has_prefix(line, "- ") ? strlen("- ") : 0;
        append_paragraph(g_string_append_len(out, line, (gssize)bullet), line + bullet);
    }
}

/* Otherwise their table is folded away. */
static bool shows_functions(const Report *report)
{
    return report->verdict != VERDICT_BLOCK && functions_have_weak_spot(report->functions);
}

static void append_remarks(GString *out, const Page *page)
{
    const Report *report = page->report;
    packages_append_markdown(out, report, page->options->size_limit);
    if (report->verdict == VERDICT_PASS) {
        FOR_EACH(const StageResult, stage, report->stages)
            append_paragraph(out, packages_replace_remark(report, stage) ? NULL : stage->remark);
        g_autofree char *strength = functions_describe_strength(report->functions);
        append_paragraph(out, strength);
    }
    if (shows_functions(report))
        functions_append_table(out, report->functions);
    append_fixed(out, report);
    append_replay_repair(out, report);
    g_auto(GStrv) caveats = wording_caveats(report);
    FOR_EACH_STRING(caveat, caveats)
        append_paragraph(out, caveat);
    if (report->verdict == VERDICT_REVIEW && !report->report_only) {
        g_autofree char *owners = wording_owners(report);
        const char *how = page->options->how_to_accept;
        g_autofree char *line = g_strjoin(" ", how != NULL ? how : "", owners, NULL);
        append_paragraph(out, line);
    }
}

static const char *stage_sign(const Report *report, const StageResult *stage)
{
    if (stage->status == STATUS_ERROR)
        return " ⚠️";
    if (stage->status == STATUS_FAILED)
        return report_count_in_stage(report, stage->id, ACTION_BLOCK) > 0 ? " ✗" : " 👀";
    if (stage->not_run)
        return " not run";
    if (stage->status == STATUS_SKIPPED)
        return stage->brief != NULL ? "" : " skipped";
    return " ✓";
}

/* Markdown means nothing inside <summary>, so only plain words may stand there. */
static void append_brief(GString *out, const StageResult *stage)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z " ,()";
    g_autofree char *words = g_strdup(stage->brief != NULL ? stage->brief : "");
    g_strdelimit(words, G_CSET_DIGITS, ' ');
    bool usable =
        !text_empty(words) && strlen(words) <= BRIEF_LIMIT && words[strspn(words, plain)] == '\0';
    g_string_append(out, usable ? stage->brief : stage_titles[stage->id]);
}

static void append_stages(GString *out, const Report *report)
{
    g_string_append(out, "<details><summary>");
    const char *separator = "";
    FOR_EACH(const StageResult, stage, report->stages) {
        g_string_append(out, separator);
        append_brief(out, stage);
        g_string_append(out, stage_sign(report, stage));
        separator = " · ";
    }
    size_t notes = report_count(report, ACTION_NOTE);
    if (notes > 0)
        g_string_append_printf(out, " · %zu note%s", notes, plural(notes));
    g_string_append(out, "</summary>\n\n| Stage | Result | Time |\n|---|---|---|\n");
    FOR_EACH(const StageResult, stage, report->stages) {
        g_autofree char *time = wording_duration(stage->duration_ms);
        g_autofree char *reason = text_clip(
            stage->reason != NULL ? stage->reason : status_names[stage->status], SENTENCE_LIMIT);
        g_string_append_printf(out, "| %s | ", stage_titles[stage->id]);
        markdown_append_cell(out, reason);
        g_string_append_printf(out, " | %s |\n", stage->status == STATUS_SKIPPED ? "" : time);
    }
    g_string_append_c(out, '\n');
    if (!shows_functions(report))
        functions_append_table(out, report->functions);
}

static void append_footer(GString *out, const Page *page)
{
    const Report *report = page->report;
    g_autofree char *provenance = wording_provenance(report);
    /* Overriding a block is the exception, so the way to do it is folded away. */
    if (report->verdict == VERDICT_BLOCK && !report->report_only)
        append_paragraph(out, page->options->how_to_accept);
    g_string_append(out, "</details>\n\n<sub>");
    append_sentence(out, provenance);
    if (report->change.kind == CHANGE_PULL && report->change.base_name != NULL) {
        g_autofree char *base = text_shell_word(report->change.base_name);
        g_autofree char *locally = g_strdup_printf("locally: `gate run --base %s`", base);
        append_sentence(g_string_append(out, " · "), locally);
    }
    if (page->options->evidence_url != NULL)
        markdown_append_target(g_string_append(out, " · [evidence]"), page->options->evidence_url);
    g_string_append(out, "</sub>\n");
}

char *render_markdown(const Report *report, const MarkdownOptions *options)
{
    Page page = {report, options};
    GString *out = g_string_new(NULL);
    g_autoptr(GString) middle = g_string_new(NULL);
    g_autoptr(GString) footer = g_string_new(NULL);
    append_heading(out, report);
    append_remarks(middle, &page);
    append_stages(middle, report);
    append_footer(footer, &page);

    size_t limit = options->size_limit > 0 ? options->size_limit : DEFAULT_SIZE_LIMIT;
    size_t fixed_parts = out->len + middle->len + footer->len + RESERVED_BYTES;
    page.room = limit > fixed_parts ? limit - fixed_parts : 0;
    append_items(&page, out);
    append_notes(&page, out, true);
    g_string_append(out, middle->str);
    append_notes(&page, out, false);
    g_string_append(out, footer->str);
    return g_string_free(out, FALSE);
}
