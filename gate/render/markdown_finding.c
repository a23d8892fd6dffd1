#include "gate/render/markdown_finding.h"

#include "gate/core/rule.h"
#include "gate/render/escape.h"
#include "gate/render/wording.h"

enum { TEXT_LIMIT = 700, EXCERPT_LIMIT = 1500 };

void markdown_append_target(GString *out, const char *url)
{
    g_string_append_c(out, '(');
    g_string_append_uri_escaped(out, url, ":/?#%&=+@", FALSE);
    g_string_append_c(out, ')');
}

static void append_clipped(GString *out, const char *text, void (*append)(GString *, const char *))
{
    g_autofree char *clipped = text_clip(text, TEXT_LIMIT);
    append(out, clipped);
}

/* A path that climbs would lead the link out of the repository. */
static bool is_linkable(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return strlen(path) <= TEXT_LIMIT && !strings_contain((Strings)names, "..") &&
           !strings_contain((Strings)names, "");
}

static void append_place(GString *out, const Report *report, const Finding *finding,
                         const MarkdownOptions *options)
{
    ObjectId commit;
    bool names_commit = object_id_parse(&commit, finding->commit);
    g_autofree char *place = wording_place(finding);
    if (place != NULL) {
        bool linked = options->file_url != NULL && is_linkable(finding->path);
        g_string_append(out, linked ? " · [" : " · ");
        append_clipped(out, place, markdown_append_code);
        if (linked) {
            g_autoptr(GString) url = g_string_new(options->file_url);
            g_string_append_printf(url, "%s/", names_commit ? commit.hex : report->change.head.hex);
            g_string_append_uri_escaped(url, finding->path, "/", FALSE);
            if (finding->line > 0)
                g_string_append_printf(url, "#L%u", finding->line);
            markdown_append_target(g_string_append_c(out, ']'), url->str);
        }
    }
    if (names_commit)
        g_string_append_printf(out, "%s commit `%.7s`", place != NULL ? "," : " ·", commit.hex);
}

/* Forges differ on whether a bare newline breaks a line; two spaces before it always do. */
static GString *start_line(GString *out, const char *indent, bool after_block)
{
    return g_string_append(g_string_append(out, after_block ? "" : "  \n"), indent);
}

static void append_excerpt(GString *out, const Finding *finding, const char *indent)
{
    g_autofree char *excerpt = text_clip(finding->excerpt, EXCERPT_LIMIT);
    markdown_append_block(out, excerpt, finding->excerpt_is_diff ? "diff" : "", indent);
}

void markdown_append_item(GString *out, const Report *report, const Finding *finding, size_t number,
                          const MarkdownOptions *options)
{
    g_autofree char *bullet = g_strdup_printf("%zu. ", number);
    g_autofree char *indent = g_strnfill(strlen(bullet), ' ');
    /* Tool output and long explanations would drown in bold. */
    const char *bold = text_equal(finding->rule, RULE_INCOMPLETE) ? "" : "**";
    g_string_append_printf(out, "%s%s", bullet, bold);
    append_clipped(out, finding->message, markdown_append_prose);
    g_string_append(out, bold);
    append_place(out, report, finding, options);

    bool after_block = !text_empty(finding->excerpt);
    if (after_block)
        append_excerpt(g_string_append_c(out, '\n'), finding, indent);
    if (!text_empty(finding->remedy)) {
        append_clipped(start_line(out, indent, after_block), finding->remedy,
                       markdown_append_prose);
        after_block = false;
    }
    if (!text_empty(finding->reproduce)) {
        g_string_append(start_line(out, indent, after_block), "Run it: ");
        append_clipped(out, finding->reproduce, markdown_append_code);
        after_block = false;
    }
    g_string_append(start_line(out, indent, after_block), "<sub>");
    markdown_append_code(out, finding->rule);
    markdown_append_code(g_string_append(out, " · "), finding->fingerprint);
    g_string_append(out, "</sub>\n");
}

void markdown_append_note(GString *out, const Report *report, const Finding *finding,
                          const MarkdownOptions *options)
{
    append_clipped(g_string_append(out, "- "), finding->message, markdown_append_prose);
    append_place(out, report, finding, options);
    g_autofree char *allowance = wording_allowance(finding);
    if (allowance != NULL)
        append_clipped(g_string_append(out, " · "), allowance, markdown_append_prose);
    g_string_append_c(out, '\n');
    if (wording_needs_excerpt(finding))
        append_excerpt(out, finding, "  ");
}
