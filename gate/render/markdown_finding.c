#include "gate/render/markdown_finding.h"

#include "gate/core/rule.h"
#include "gate/render/advisories.h"
#include "gate/render/escape.h"
#include "gate/render/item.h"
#include "gate/render/wording.h"

enum { TEXT_LIMIT = 700, EXCERPT_LIMIT = 1500, GIST_LIMIT = 90, CUT_LINES = 6 };

void markdown_append_target(GString *out, const char *url)
{
    g_string_append_c(out, '(');
    g_string_append_uri_escaped(out, url, ":/?#%&=+@", FALSE);
    g_string_append_c(out, ')');
}

void markdown_append_paragraph(GString *out, const char *text, size_t limit)
{
    if (text_empty(text))
        return;
    g_autofree char *clipped = text_clip(text, limit);
    markdown_append_prose(out, clipped);
    g_string_append(out, "\n\n");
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

static void append_link(GString *out, const MarkdownItem *item, const ObjectId *commit,
                        const char *path, unsigned line)
{
    g_autofree char *place = wording_place(path, line);
    bool linked = item->options->file_url != NULL && is_linkable(path);
    append_clipped(g_string_append(out, linked ? "[" : ""), place, markdown_append_code);
    if (!linked)
        return;
    g_autoptr(GString) url = g_string_new(item->options->file_url);
    g_string_append_printf(url, "%s/", commit->hex);
    g_string_append_uri_escaped(url, path, "/", FALSE);
    if (line > 0)
        g_string_append_printf(url, "#L%u", line);
    markdown_append_target(g_string_append_c(out, ']'), url->str);
}

static void append_place(GString *out, const MarkdownItem *item, const Finding *finding,
                         const char *separator)
{
    ObjectId commit;
    bool names_commit = object_id_parse(&commit, finding->commit);
    if (finding->path != NULL)
        append_link(g_string_append(out, separator), item,
                    names_commit ? &commit : &item->report->change.head, finding->path,
                    finding->line);
    if (names_commit)
        g_string_append_printf(out, "%scommit `%.7s`", finding->path != NULL ? ", " : separator,
                               commit.hex);
}

static void append_origin(GString *out, const MarkdownItem *item)
{
    const Finding *first = finding_group_first(item->group);
    g_autofree char *words = item_origin(item->group);
    markdown_append_prose(g_string_append(out, ", "), words);
    append_link(g_string_append_c(out, ' '), item, &item->report->change.head, first->cause.path,
                first->cause.line);
}

static void append_places(GString *out, const MarkdownItem *item)
{
    const ItemPlaces places = item_places(item->group);
    for (size_t i = 0; places.at[i] != NULL; i++)
        append_place(out, item, places.at[i], i == 0 ? " · " : ", ");
    if (places.more > 0)
        g_string_append_printf(out, " and %zu more", places.more);
    if (item_has_origin(item->group))
        append_origin(out, item);
}

/* Forges differ on whether a bare newline breaks a line; two spaces before it always do. */
static GString *start_line(GString *out, const char *indent)
{
    return g_string_append(g_string_append(out, g_str_has_suffix(out->str, "\n") ? "" : "  \n"),
                           indent);
}

static GString *end_line(GString *out)
{
    return g_str_has_suffix(out->str, "\n") ? out : g_string_append_c(out, '\n');
}

static void append_excerpt(GString *out, const Finding *finding, const char *excerpt,
                           const char *indent)
{
    g_autofree char *clipped = text_clip(excerpt ?: "", EXCERPT_LIMIT);
    if (!text_empty(excerpt))
        markdown_append_block(end_line(out), clipped, finding->excerpt_is_diff ? "diff" : "",
                              indent);
}

/* NULL if it is short enough, or if a cut would save no more than its fold takes. */
static char *cut_excerpt(const char *excerpt)
{
    g_auto(GStrv) lines = g_strsplit(excerpt ?: "", "\n", CUT_LINES + 3);
    if (g_strv_length(lines) < CUT_LINES + 3)
        return NULL;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t i = 0; i < CUT_LINES; i++)
        g_ptr_array_add(kept, lines[i]);
    return list_join(kept, "\n");
}

static void append_advice(GString *out, const FindingGroup *group, const char *indent)
{
    const Finding *first = finding_group_first(group);
    g_autofree char *remedy = item_remedy(group);
    if (remedy != NULL)
        append_clipped(start_line(out, indent), remedy, markdown_append_prose);
    const char *run = item_run_label(group);
    if (run != NULL) {
        g_string_append_printf(start_line(out, indent), "%s: ", run);
        append_clipped(out, first->reproduce, markdown_append_code);
    }
    if (group->members->len > 1)
        return;
    bool follows = remedy != NULL || run != NULL;
    g_string_append(follows ? out : start_line(out, indent), follows ? " <sub>" : "<sub>");
    markdown_append_code(out, first->rule);
    markdown_append_code(g_string_append(out, " · "), first->fingerprint);
    g_string_append(out, "</sub>");
}

static void append_member(GString *out, const MarkdownItem *item, const Finding *member,
                          MemberNames names)
{
    size_t start = out->len;
    if (names == MEMBERS_BY_TEST && member->test != NULL)
        append_clipped(out, member->test, markdown_append_code);
    else if (names != MEMBERS_ALIKE || member->stands_for > 0)
        append_clipped(out, member->message, markdown_append_prose);
    if (!strings_empty((Strings)member->advisories))
        markdown_append_advisory(g_string_append(out, " · "), member->advisories[0]);
    append_place(out, item, member, out->len > start ? " · " : "");
    g_string_append(out, out->len > start ? "" : stage_titles[member->stage]);
    markdown_append_code(g_string_append(out, " · "), member->fingerprint);
}

static bool is_in_title(const ItemPlaces *places, const Finding *member)
{
    for (size_t i = 0; places->at[i] != NULL; i++) {
        if (places->at[i] == member)
            return true;
    }
    return false;
}

static void append_left_out(GString *out, size_t count, const char *indent)
{
    if (count > 0)
        g_string_append_printf(out, "%s- %zu more did not fit here; `report.json` has them all\n",
                               indent, count);
}

static void append_members(GString *out, const MarkdownItem *item, const char *indent)
{
    const ItemPlaces places = item_places(item->group);
    const MarkdownItem unlinked = {item->report, &(MarkdownOptions){0}, item->group};
    const FindingGroup *group = item->group;
    MemberNames names = item_member_names(group);
    bool own_errors = item_errors_differ(group);
    bool own_remedies =
        finding_group_first(group)->action != ACTION_NOTE && !FINDING_GROUP_AGREES(group, remedy);
    g_string_append_printf(end_line(out), "%sRule: ", indent);
    markdown_append_code(out, finding_group_first(group)->rule);
    g_string_append_c(out, '\n');
    size_t start = out->len;
    size_t listed = 0;
    FOR_EACH(const Finding, member, group->members) {
        if (out->len - start >= item->member_bytes)
            break;
        g_string_append_printf(out, "%s- ", indent);
        append_member(out, is_in_title(&places, member) ? &unlinked : item, member, names);
        g_autofree char *error = own_errors ? item_member_error(group, member) : NULL;
        if (error != NULL)
            append_clipped(g_string_append(out, " · "), error, markdown_append_code);
        if (own_remedies && !text_empty(member->remedy))
            append_clipped(g_string_append(out, " · "), member->remedy, markdown_append_prose);
        g_string_append_c(out, '\n');
        listed++;
    }
    append_left_out(out, group->members->len - listed, indent);
}

static void append_echoes(GString *out, const MarkdownItem *item, const char *indent)
{
    const GPtrArray *echoes = item->group->echoes;
    g_string_append_printf(end_line(out), "%s%sgate's own checks, at the same lines:\n",
                           out->len > 1 ? "\n" : "", indent);
    size_t start = out->len;
    size_t listed = 0;
    for (; listed < echoes->len && out->len - start < item->member_bytes; listed++) {
        const Finding *echo = echoes->pdata[listed];
        g_string_append_printf(out, "%s- ", indent);
        append_member(out, item, echo, MEMBERS_BY_MESSAGE);
        markdown_append_code(g_string_append(out, " · "), echo->rule);
        g_string_append_c(out, '\n');
    }
    append_left_out(out, echoes->len - listed, indent);
}

/* `inside` is what the item has not shown; its members follow that. */
static void append_fold(GString *out, const MarkdownItem *item, GString *inside, const char *indent)
{
    const char *test = finding_group_first(item->group)->suggested_test;
    g_autofree char *summary =
        g_strdup(test != NULL && inside->len <= 1 ? "A test to paste" : "Details");
    if (test != NULL) {
        g_autofree char *clipped = text_clip(test, EXCERPT_LIMIT);
        markdown_append_block(end_line(inside), clipped, "", indent);
    }
    if (item->group->members->len > 1) {
        text_setf(&summary, "%s %zu findings", inside->len > 1 ? "Details, and all" : "All",
                  item->group->count);
        if (inside->len > 1)
            g_string_append_c(end_line(inside), '\n');
        append_members(inside, item, indent);
        if (item_errors_differ(item->group))
            text_setf(&summary, "%s, each with its error", summary);
    }
    if (item->group->echoes->len > 0) {
        text_setf(&summary, "%s, and %u more at the same line%s", summary, item->group->echoes->len,
                  plural(item->group->echoes->len));
        append_echoes(inside, item, indent);
    }
    if (inside->len > 1)
        g_string_append_printf(end_line(out),
                               "%s<details><summary>%s</summary>\n%s\n%s</details>\n", indent,
                               summary, end_line(inside)->str, indent);
}

static void append_gist(GString *out, const Finding *finding, const char *indent)
{
    g_autofree char *gist = item_gist(finding);
    g_autofree char *clipped = text_clip(gist ?: "", GIST_LIMIT);
    if (gist != NULL)
        markdown_append_code(start_line(out, indent), clipped);
}

void markdown_append_item(GString *out, const MarkdownItem *item, size_t number, ItemForm form)
{
    const Finding *first = finding_group_first(item->group);
    g_autofree char *bullet = g_strdup_printf("%zu. ", number);
    g_autofree char *indent = g_strnfill(strlen(bullet), ' ');
    g_autofree char *title = item_title(item->group);
    /* Tool output and long explanations would drown in bold. */
    const char *bold = text_equal(first->rule, RULE_INCOMPLETE) ? "" : "**";
    g_string_append_printf(out, "%s%s", bullet, bold);
    append_clipped(out, title, markdown_append_prose);
    append_places(g_string_append(out, bold), item);

    g_autoptr(GString) inside = g_string_new("\n");
    g_autofree char *cut = form == ITEM_CUT ? cut_excerpt(first->excerpt) : NULL;
    if (form == ITEM_BRIEF)
        append_gist(out, first, indent);
    else
        append_excerpt(out, first, cut ?: first->excerpt, indent);
    if (form == ITEM_BRIEF || cut != NULL)
        append_excerpt(inside, first, first->excerpt, indent);
    append_advice(form == ITEM_BRIEF ? inside : out, item->group, indent);
    append_fold(out, item, inside, indent);
    g_string_append_c(end_line(out), '\n');
}

void markdown_append_note(GString *out, const MarkdownItem *item)
{
    const Finding *first = finding_group_first(item->group);
    g_autofree char *title = item_title(item->group);
    append_clipped(g_string_append(out, "- "), title, markdown_append_prose);
    append_places(out, item);
    g_autofree char *allowance = wording_allowance(first);
    if (allowance != NULL)
        append_clipped(g_string_append(out, " · "), allowance, markdown_append_prose);
    g_autofree char *patch = item_patch_advice(item->group);
    if (patch != NULL)
        markdown_append_prose(g_string_append(out, " · "), patch);
    if (wording_needs_excerpt(first))
        append_excerpt(out, first, first->excerpt, "  ");
    g_autoptr(GString) inside = g_string_new("\n");
    append_fold(out, item, inside, "  ");
    end_line(out);
}
