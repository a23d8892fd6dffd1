#include "gate/render/markdown_variants.h"

#include "gate/render/escape.h"

enum { NAMES_SHOWN = 3, SHOWN_ROWS = 4 };
/* In pixels: the heading with the table's own and the folds around the comments; one row. */
enum { FRAME_HEIGHT = 190, ROW_HEIGHT = 38 };

#define TABLE_HEADING "| Variant | Result |\n|---|---|\n"

static const struct {
    const char *sign, *title;
} outcomes[] = {
    [OUTCOME_BLOCK] = {"⛔", "Blocked"},       [OUTCOME_NO_VERDICT] = {"⚠️", "No verdict"},
    [OUTCOME_REVIEW] = {"👀", "Needs review"}, [OUTCOME_WAITING] = {"⏳", "Waiting"},
    [OUTCOME_PASS] = {"✅", "Passed"},
};

static size_t count_with(const GPtrArray *results, Outcome outcome)
{
    size_t count = 0;
    FOR_EACH(const VariantResult, result, results)
        count += result->outcome == outcome;
    return count;
}

static Outcome worst_of(const GPtrArray *results, unsigned count)
{
    Outcome worst = results->len < count ? OUTCOME_WAITING : OUTCOME_PASS;
    FOR_EACH(const VariantResult, result, results)
        worst = MIN(worst, result->outcome);
    return worst;
}

static void append_names(GString *line, const GPtrArray *results, Outcome outcome)
{
    size_t named = 0;
    FOR_EACH(const VariantResult, result, results) {
        if (result->outcome == outcome && named++ < NAMES_SHOWN)
            g_string_append_printf(line, "%s`%s`", named > 1 ? ", " : ": ", result->name);
    }
    if (named > NAMES_SHOWN)
        g_string_append_printf(line, " and %zu more", named - NAMES_SHOWN);
}

char *render_variants_line(const GPtrArray *results, unsigned count)
{
    size_t all = MAX(results->len, count);
    size_t awaited = all - results->len + count_with(results, OUTCOME_WAITING);
    Outcome worst = worst_of(results, count);
    if (worst == OUTCOME_WAITING)
        return g_strdup_printf("Waiting for %zu of %zu variant%s", awaited, all, plural(all));
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s in %zu of %zu variant%s", outcomes[worst].title,
                    count_with(results, worst), all, plural(all));
    if (worst != OUTCOME_PASS)
        append_names(line, results, worst);
    if (awaited > 0)
        g_string_append_printf(line, "; waiting for %zu more", awaited);
    return g_string_free(line, FALSE);
}

void markdown_append_variants(GString *out, const GPtrArray *results, unsigned count)
{
    g_autofree char *line = render_variants_line(results, count);
    g_string_append_printf(out, "### %s ", outcomes[worst_of(results, count)].sign);
    markdown_append_prose(out, line);
    g_string_append(out, "\n\n" TABLE_HEADING);
    for (size_t i = 0; i < results->len; i++) {
        const VariantResult *result = results->pdata[i];
        if (i == SHOWN_ROWS) {
            g_autofree char *more = g_strdup_printf("%zu more", results->len - i);
            markdown_open_more_variants(g_string_append_c(out, '\n'), more);
            g_string_append(out, TABLE_HEADING);
        }
        g_autofree char *name = g_strconcat("`", result->name, "`", NULL);
        markdown_append_cell(g_string_append(out, "| "), name);
        g_string_append_printf(out, " | %s ", outcomes[result->outcome].sign);
        markdown_append_cell(out, result->line);
        g_string_append(out, " |\n");
    }
    if (results->len > SHOWN_ROWS)
        markdown_close_variant(out);
    else
        g_string_append_c(out, '\n');
}

size_t markdown_variants_height(unsigned count)
{
    return FRAME_HEIGHT + (size_t)MIN(count, SHOWN_ROWS + 1) * ROW_HEIGHT;
}

void markdown_open_more_variants(GString *out, const char *what)
{
    g_string_append_printf(out, "<details><summary>%s</summary>\n\n", what);
}

void markdown_open_variant(GString *out, const VariantResult *result, bool unfolded)
{
    g_autofree char *name = g_markup_escape_text(result->name, -1);
    g_string_append_printf(out, "<details%s><summary>%s <code>%s</code></summary>\n\n",
                           unfolded ? " open" : "", outcomes[result->outcome].sign, name);
}

void markdown_close_variant(GString *out)
{
    g_string_append(out, "\n</details>\n\n");
}
