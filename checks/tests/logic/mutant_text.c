#include "checks/tests/logic/mutant_text.h"

#include "gate/base/regex.h"

enum { CONTEXT_LIMIT = 160 };

static bool binds_tightly(TSNode node)
{
    return pattern_finds("^(identifier|attribute|subscript|call|string|list|array|true|false|"
                         "integer|float|number|template_string|macro_invocation)$|_literal$|"
                         "^(call|member|selector|field|index|subscript|parenthesized)_expression$",
                         ts_node_type(node));
}

char *mutant_fill(const LogicSource *source, const char *form, TSNode node)
{
    const Blob old = node_source(node, source->text);
    bool is_bare = binds_tightly(node);
    g_autofree char *operand = g_strdup_printf("%s%.*s%s", is_bare ? "" : "(", (int)old.size,
                                               old.bytes, is_bare ? "" : ")");
    GString *text = g_string_new(form);
    g_string_replace(text, "@old", operand, 1);
    return g_string_free(text, false);
}

static char *splice(const Blob *text, Range around, TSNode node, const char *replacement)
{
    size_t start = ts_node_start_byte(node);
    size_t end = ts_node_end_byte(node);
    return g_strdup_printf("%.*s%s%.*s", (int)(start - around.start), text->bytes + around.start,
                           replacement, (int)(around.end - end), text->bytes + end);
}

char *mutant_splice(const LogicSource *source, TSNode host, TSNode node, const char *replacement)
{
    const Range around = {ts_node_start_byte(host), ts_node_end_byte(host)};
    return splice(source->text, around, node, replacement);
}

static void append_side(GString *diff, char sign, const char *text, size_t indent)
{
    const Blob blob = blob_of_string("", text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        size_t skipped = MIN(MIN(indent, line.length), strspn(line.start, " \t"));
        if (strspn(line.start, " \t") < line.length)
            g_string_append_printf(diff, "%c %.*s\n", sign, (int)(line.length - skipped),
                                   line.start + skipped);
    }
}

char *mutant_diff(const LogicSource *source, TSNode node, const char *replacement)
{
    const char *bytes = source->text->bytes;
    size_t start = ts_node_start_byte(node);
    size_t end = ts_node_end_byte(node);
    size_t lead = ts_node_start_point(node).column;
    size_t rest = strcspn(bytes + end, "\n");
    /* A line is never cut short, since half a secret would not be scrubbed. */
    bool fits = lead <= CONTEXT_LIMIT && rest <= CONTEXT_LIMIT;
    const Range around = {start - (fits ? lead : 0), end + (fits ? rest : 0)};
    g_autofree char *before = range_text(around, bytes);
    g_autofree char *after = splice(source->text, around, node, replacement);
    GString *diff = g_string_new(NULL);
    append_side(diff, '-', before, strspn(before, " \t"));
    append_side(diff, '+', after, strspn(before, " \t"));
    return g_strchomp(g_string_free(diff, false));
}
