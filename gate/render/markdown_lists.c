#include "gate/render/markdown_lists.h"

#include "gate/render/markdown_finding.h"
#include "gate/render/markdown_height.h"

enum {
    SHOWN_ITEMS = 5,
    SHOWN_LIFTED = 3,
    FOLD_HEIGHT = 38,
    /* The members of a group get this share of the room that is left, so that no group fills it. */
    MEMBERS_SHARE = 3,
};

/* The forms of the items that show. */
typedef struct {
    size_t shown;
    ItemForm forms[SHOWN_ITEMS];
} Layout;

static MarkdownItem item_of(const MarkdownPage *page, const FindingGroup *group)
{
    return (MarkdownItem){page->report, page->options, group, page->room / MEMBERS_SHARE};
}

static GPtrArray *list_groups(const MarkdownPage *page, bool notes, bool lifted)
{
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH(FindingGroup, group, page->groups) {
        const Finding *first = finding_group_first(group);
        if ((first->action == ACTION_NOTE) == notes &&
            (!notes || (first->allowed.at != NULL) == lifted))
            g_ptr_array_add(chosen, group);
    }
    return chosen;
}

static size_t item_height(const MarkdownPage *page, const FindingGroup *group, ItemForm form)
{
    g_autoptr(GString) text = g_string_new(NULL);
    markdown_append_item(text, &(MarkdownItem){page->report, page->options, group}, 1, form);
    return markdown_height(text->str);
}

/* The first item is open if it fits, and then as many are named as fit. Any height that is left
 * opens the others, in order, and only then shows the ends of long excerpts. */
static Layout lay_out(const MarkdownPage *page, const GPtrArray *items, size_t height,
                      ItemForm richest, size_t *taken)
{
    Layout layout = {0};
    size_t heights[SHOWN_ITEMS] = {0};
    *taken = 0;
    for (size_t i = 0; i < MIN(items->len, SHOWN_ITEMS); i++) {
        bool opens = i == 0 && item_height(page, items->pdata[0], ITEM_CUT) +
                                       (items->len > 1 ? FOLD_HEIGHT : 0) <=
                                   height;
        layout.forms[i] = opens ? ITEM_CUT : ITEM_BRIEF;
        heights[i] = item_height(page, items->pdata[i], layout.forms[i]);
        if (i > 0 && *taken + heights[i] + (i + 1 < items->len ? FOLD_HEIGHT : 0) > height)
            break;
        *taken += heights[i];
        layout.shown++;
    }
    *taken += layout.shown < items->len ? FOLD_HEIGHT : 0;
    for (ItemForm form = ITEM_CUT; form <= richest; form++) {
        for (size_t i = 0; i < layout.shown; i++) {
            size_t richer = item_height(page, items->pdata[i], form);
            if (*taken - heights[i] + richer > MAX(height, *taken))
                continue;
            *taken = *taken - heights[i] + richer;
            heights[i] = richer;
            layout.forms[i] = form;
        }
    }
    return layout;
}

size_t markdown_items_height(const MarkdownPage *page)
{
    g_autoptr(GPtrArray) items = list_groups(page, false, false);
    size_t taken = 0;
    lay_out(page, items, G_MAXSIZE, ITEM_BRIEF, &taken);
    return taken;
}

/* Moves `text` to `out` if there is room. Once one does not fit, no lesser one takes its place. */
static bool spend(MarkdownPage *page, GString *out, const GString *text)
{
    bool fits = text->len <= page->room && page->room > 0;
    page->room = fits ? page->room - text->len : 0;
    if (fits)
        g_string_append_len(out, text->str, (gssize)text->len);
    return fits;
}

/* Without a layout they are notes. Those after the first `shown` fold away. */
static void append_list(GString *out, MarkdownPage *page, const GPtrArray *groups, size_t shown,
                        const Layout *layout)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t left_out = 0;
    for (size_t i = 0; i < groups->len; i++) {
        const MarkdownItem item = item_of(page, groups->pdata[i]);
        g_string_truncate(text, 0);
        if (page->room > 0 && layout != NULL)
            markdown_append_item(text, &item, i + 1, i < shown ? layout->forms[i] : ITEM_WHOLE);
        else if (page->room > 0)
            markdown_append_note(text, &item);
        left_out += spend(page, i < shown ? out : folded, text) ? 0 : item.group->count;
    }
    if (groups->len > 0 && layout == NULL)
        g_string_append_c(out, '\n');
    if (left_out > 0)
        g_string_append_printf(folded->len > 0 ? folded : out,
                               "\n%zu more did not fit here; `report.json` has them all.\n\n",
                               left_out);
    if (folded->len > 0)
        g_string_append_printf(out, "<details><summary>%zu more</summary>\n\n%s\n</details>\n\n",
                               groups->len - shown, folded->str);
}

void markdown_append_items(GString *out, MarkdownPage *page, size_t height)
{
    g_autoptr(GPtrArray) items = list_groups(page, false, false);
    size_t taken = 0;
    const Layout layout = lay_out(page, items, height, ITEM_WHOLE, &taken);
    append_list(out, page, items, layout.shown, &layout);
}

void markdown_append_lifted(GString *out, MarkdownPage *page)
{
    g_autoptr(GPtrArray) lifted = list_groups(page, true, true);
    append_list(out, page, lifted, SHOWN_LIFTED, NULL);
}

void markdown_append_notes(GString *out, MarkdownPage *page)
{
    g_autoptr(GPtrArray) notes = list_groups(page, true, false);
    append_list(out, page, notes, notes->len, NULL);
}
