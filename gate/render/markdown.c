#include "gate/render/markdown.h"

#include "gate/render/escape.h"
#include "gate/render/functions.h"
#include "gate/render/markdown_finding.h"
#include "gate/render/markdown_height.h"
#include "gate/render/markdown_lists.h"
#include "gate/render/markdown_variants.h"
#include "gate/render/packages.h"
#include "gate/render/replay_repair.h"
#include "gate/render/wording.h"

enum {
    DEFAULT_SIZE_LIMIT = 60000,
    LEAST_ITEMS_HEIGHT = 120,
    FIXED_LIMIT = 160,
    SENTENCE_LIMIT = 500,
    BRIEF_LIMIT = 48,
    OVERRIDE_SHARE = 8,
    /* For the lines that count what did not fit, and the tags around lists. */
    RESERVED_BYTES = 600,
};

typedef struct {
    const Report *report;
    const MarkdownOptions *options;
    const FindingGroups *groups;
    bool folds_functions, folds_packages; /* to make room */
} Page;

static size_t size_limit_of(const MarkdownOptions *options)
{
    return options->size_limit > 0 ? options->size_limit : DEFAULT_SIZE_LIMIT;
}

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

/* In a matrix, the variant's row says the same. */
static void append_heading(GString *out, const Page *page)
{
    const Report *report = page->report;
    if (page->options->variants > 0)
        return;
    static const char *const signs[] = {"⛔", "👀", "✅"};
    g_autofree char *line = render_verdict_line(report);
    g_string_append_printf(out, "### %s ",
                           wording_only_incomplete(report) ? "⚠️" : signs[report->verdict]);
    markdown_append_paragraph(out, line, SENTENCE_LIMIT);
}

static void append_fixed(GString *out, const Report *report)
{
    size_t count = report->fixed != NULL ? g_strv_length(report->fixed) : 0;
    if (count == 0)
        return;
    g_string_append(out, "Fixed since the last push: ");
    size_t shown = 0;
    for (size_t length = 0; shown < count; shown++) {
        length += strlen(report->fixed[shown]);
        if (shown > 0 && length > FIXED_LIMIT)
            break;
        append_sentence(g_string_append(out, shown > 0 ? "; " : ""), report->fixed[shown]);
    }
    if (count > shown)
        g_string_append_printf(out, "; and %s%zu more",
                               count >= LISTED_FIXED_LIMIT ? "at least " : "", count - shown);
    g_string_append(out, ".\n\n");
}

static void append_replay_repair(GString *out, const Report *report)
{
    g_autoptr(GPtrArray) lines = replay_repair_lines(report);
    FOR_EACH(const char, line, lines) {
        size_t bullet = g_str_has_prefix(line, "- ") ? strlen("- ") : 0;
        markdown_append_paragraph(g_string_append_len(out, line, (gssize)bullet), line + bullet,
                                  SENTENCE_LIMIT);
    }
}

/* Otherwise their table is folded away. */
static bool shows_functions(const Page *page)
{
    return !page->folds_functions && page->report->verdict != VERDICT_BLOCK &&
           functions_have_weak_spot(page->report->functions);
}

static void append_packages(GString *out, const Page *page)
{
    g_autoptr(GString) table = g_string_new(NULL);
    packages_append_markdown(table, page->report, page->options->size_limit);
    if (page->folds_packages && table->len > 0)
        g_string_append_printf(
            out, "<details><summary>Changed packages</summary>\n\n%s</details>\n\n", table->str);
    else
        g_string_append(out, table->str);
}

static void append_remarks(GString *out, const Page *page)
{
    const Report *report = page->report;
    append_packages(out, page);
    if (report->verdict == VERDICT_PASS) {
        FOR_EACH(const StageResult, stage, report->stages)
            markdown_append_paragraph(
                out, packages_replace_remark(report, stage) ? NULL : stage->remark, SENTENCE_LIMIT);
        g_autofree char *strength = functions_describe_strength(report->functions);
        markdown_append_paragraph(out, strength, SENTENCE_LIMIT);
    }
    g_autofree char *agreement =
        functions_describe_agreement(report->functions, report->change.base_name);
    markdown_append_paragraph(out, report->verdict != VERDICT_BLOCK ? agreement : NULL,
                              SENTENCE_LIMIT);
    if (shows_functions(page))
        functions_append_table(out, report->functions);
    append_fixed(out, report);
    append_replay_repair(out, report);
    g_auto(GStrv) caveats = wording_caveats(report);
    FOR_EACH_STRING(caveat, caveats)
        markdown_append_paragraph(out, caveat, SENTENCE_LIMIT);
    markdown_append_decision(out, report, page->groups, page->options->decision,
                             size_limit_of(page->options) / OVERRIDE_SHARE);
}

static const char *stage_sign(const Report *report, const StageResult *stage)
{
    if (stage->status == STATUS_ERROR)
        return " ⚠️";
    if (stage->status == STATUS_FAILED)
        return report_count_in_stage(report, stage->id, ACTION_BLOCK) > 0 ? " ✗" : " 👀";
    if (stage->not_run)
        return stage->status == STATUS_SKIPPED ? " not run" : " partly run";
    if (stage->nothing_passed)
        return stage->id == STAGE_SETUP ? " ran and failed"
               : stage->brief != NULL   ? ""
                                        : " ran, none passed";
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

static void append_stages(GString *out, const Page *page)
{
    const Report *report = page->report;
    g_string_append(out, "<details><summary>");
    const char *separator = "";
    FOR_EACH(const StageResult, stage, report->stages) {
        g_string_append(out, separator);
        append_brief(out, stage);
        g_string_append(out, stage_sign(report, stage));
        separator = " · ";
    }
    size_t notes = 0;
    FOR_EACH(const FindingGroup, group, page->groups)
        notes += finding_group_first(group)->action == ACTION_NOTE;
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
    if (!shows_functions(page))
        functions_append_table(out, report->functions);
    g_autofree char *uncompared = functions_describe_uncompared(report->functions);
    markdown_append_paragraph(out, uncompared, SENTENCE_LIMIT);
    g_autofree char *differing = functions_describe_differing(report->functions, report->findings);
    markdown_append_paragraph(out, differing, SENTENCE_LIMIT);
}

static void append_footer(GString *out, const Page *page)
{
    const Report *report = page->report;
    g_autofree char *provenance = wording_provenance(report);
    g_string_append(out, report_only_restates(report) ? "<sub>" : "</details>\n\n<sub>");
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

/* All that stands between the lists of findings. */
static GString *write_middle(const Page *page)
{
    GString *middle = g_string_new(NULL);
    append_remarks(middle, page);
    if (!report_only_restates(page->report))
        append_stages(middle, page);
    return middle;
}

/* What the screen has left for the items. */
static size_t spare_height(const Page *page, MarkdownPage lists)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GString) middle = write_middle(page);
    unsigned variants = page->options->variants;
    append_heading(rest, page);
    markdown_append_lifted(rest, &lists);
    append_footer(g_string_append(rest, middle->str), page);
    size_t taken =
        markdown_height(rest->str) + (variants > 0 ? markdown_variants_height(variants) : 0);
    return COMMENT_HEIGHT - MIN(taken, COMMENT_HEIGHT);
}

char *render_markdown(const Report *report, const MarkdownOptions *options)
{
    size_t limit = size_limit_of(options);
    g_autoptr(FindingGroups) groups = finding_groups_new(report->findings);
    MarkdownPage lists = {report, options, groups, limit};
    Page page = {report, options, groups};
    page.folds_functions = spare_height(&page, lists) <= markdown_items_height(&lists);
    page.folds_packages =
        spare_height(&page, lists) <= (report->verdict == VERDICT_PASS ? 0 : LEAST_ITEMS_HEIGHT);
    size_t height = spare_height(&page, lists);

    GString *out = g_string_new(NULL);
    g_autoptr(GString) middle = write_middle(&page);
    g_autoptr(GString) footer = g_string_new(NULL);
    append_heading(out, &page);
    append_footer(footer, &page);
    size_t fixed_parts = out->len + middle->len + footer->len + RESERVED_BYTES;
    lists.room = limit > fixed_parts ? limit - fixed_parts : 0;
    markdown_append_items(out, &lists, height);
    markdown_append_lifted(out, &lists);
    g_string_append(out, middle->str);
    markdown_append_notes(out, &lists);
    g_string_append(out, footer->str);
    return g_string_free(out, FALSE);
}
