#include "checks/lint/results/fixes.h"

#include "checks/lint/results/compare.h"
#include "checks/lint/results/positions.h"
#include "checks/project/embedded.h"

#define FIXES_SIZE_LIMIT (16 * MIB)

typedef struct {
    guint finding;
    const GArray *replacements;
} Fixable;

static void add_edit(LintComparison *comparison, json_t *edits, size_t start, size_t end,
                     const char *text, size_t size)
{
    enum { OVERHEAD = 32 };
    g_autofree char *encoded = g_base64_encode((const guchar *)text, size);
    json_array_append_new(edits, json_pack("[IIs]", (json_int_t)start, (json_int_t)end, encoded));
    comparison->fixes_size += size + OVERHEAD;
}

static void add_fix(LintComparison *comparison, guint finding, json_t *edits)
{
    if (comparison->fixes_size <= FIXES_SIZE_LIMIT)
        json_array_append_new(comparison->fixes,
                              json_pack("{s:i,s:O}", "finding", (int)finding, "edits", edits));
}

void fixes_note(LintComparison *comparison, const Diagnostic *diagnostic)
{
    /* A linter counts within a notebook's cells. */
    if (comparison->fixes == NULL || diagnostic->fix == NULL || diagnostic->path == NULL ||
        embedded_is_notebook(diagnostic->path))
        return;
    if (!string_map_has(comparison->fixable, diagnostic->path))
        string_map_put(comparison->fixable, diagnostic->path,
                       g_array_new(FALSE, FALSE, sizeof(Fixable)));
    const Fixable fixable = {comparison->findings->len - 1, diagnostic->fix};
    g_array_append_val(g_tree_lookup(comparison->fixable, diagnostic->path), fixable);
}

/* Whatever endings the tool wrote, new lines get those of the file. */
static GString *with_endings(const char *text, bool crlf)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '\n')
            g_string_append(out, crlf ? "\r\n" : "\n");
        else if (!g_str_has_prefix(at, "\r\n"))
            g_string_append_c(out, *at);
    }
    return out;
}

static void add_replacements(LintComparison *comparison, const Positions *positions,
                             const Fixable *fixable, bool crlf)
{
    g_autoptr(json_t) edits = json_array();
    for (guint i = 0; i < fixable->replacements->len; i++) {
        const Replacement *part = &g_array_index(fixable->replacements, Replacement, i);
        size_t start = 0;
        size_t end = 0;
        if (comparison->fixes_size > FIXES_SIZE_LIMIT ||
            !positions_find(positions, part->unit, part->start, &start) ||
            !positions_find(positions, part->unit, part->end, &end) || end < start)
            return;
        g_autoptr(GString) text = with_endings(part->text, crlf);
        add_edit(comparison, edits, start, end, text->str, text->len);
    }
    add_fix(comparison, fixable->finding, edits);
}

static void add_fixes_of_file(LintComparison *comparison, const char *path, const GArray *fixables)
{
    const Hunks *edits = NULL;
    const ChangedFile *file = sources_changed(comparison->sources, SOURCE_AFTER, path, &edits);
    g_autoptr(Blob) stored =
        file != NULL ? view_load(comparison->input->view, &file->after, LINT_FIX_FILE_LIMIT, NULL)
                     : NULL;
    const Conversion conversion = sources_conversion(comparison->sources, path);
    if (stored == NULL || conversion.ident || !text_empty(conversion.encoding))
        return;
    g_autoptr(Positions) positions = positions_new(stored, conversion.eol != EOL_AS_STORED);
    const char *first_end = memchr(stored->bytes, '\n', stored->size);
    bool crlf = first_end != NULL && first_end > stored->bytes && first_end[-1] == '\r';
    for (guint i = 0; positions != NULL && i < fixables->len; i++)
        add_replacements(comparison, positions, &g_array_index(fixables, Fixable, i), crlf);
}

void fixes_add_noted(LintComparison *comparison)
{
    FOR_EACH_NODE(node, comparison->fixable)
        add_fixes_of_file(comparison, g_tree_node_key(node), g_tree_node_value(node));
}

/* Moves `line` on until its `next` is where line `number` starts, or the end. */
static size_t start_of(const Blob *blob, Line *line, unsigned number)
{
    while (line->number + 1 < number && text_next_line(blob, line))
        ;
    return MIN(line->next, blob->size);
}

void fixes_add_rewrites(LintComparison *comparison, const Blob *original, const Blob *formatted,
                        const Hunks *rewrites)
{
    if (comparison->fixes == NULL || comparison->fixes_size > FIXES_SIZE_LIMIT)
        return;
    g_autoptr(json_t) edits = json_array();
    Line before = {0};
    Line after = {0};
    for (guint i = 0; i < rewrites->len; i++) {
        const Hunk *hunk = &g_array_index(rewrites, Hunk, i);
        size_t start = start_of(original, &before, hunk->old_start);
        size_t end = start_of(original, &before, hunk->old_start + hunk->old_count);
        size_t from = start_of(formatted, &after, hunk->new_start);
        size_t to = start_of(formatted, &after, hunk->new_start + hunk->new_count);
        add_edit(comparison, edits, start, end, formatted->bytes + from, to - from);
    }
    add_fix(comparison, comparison->findings->len - 1, edits);
}
