#include "checks/tests/logic/probes.h"

/* `new` is the change's own text, so it goes in last. */
static char *fill(const ProbeWriter *writer, const char *part, TSNode node, const char *new)
{
    const ProbeDialect *dialect = writer->source->dialect;
    g_autofree char *number = g_strdup_printf("%u", writer->number);
    g_autofree char *path = dialect->runtime_path != NULL ? dialect->runtime_path(node) : NULL;
    GString *text = g_string_new(part);
    g_string_replace(text, "@id", number, 0);
    g_string_replace(text, "@path", path ?: "", 0);
    g_string_replace(text, "@new", new ?: "", 1);
    return g_string_free(text, false);
}

unsigned probes_wrap(ProbeWriter *writer, const char *template, size_t start, TSNode node,
                     const char *new, InsertionLayer layer)
{
    writer->number++;
    g_auto(GStrv) parts = g_strsplit(template, "@old", 2);
    g_autofree char *before = fill(writer, parts[0], node, new);
    g_autofree char *after = fill(writer, parts[1] ?: "", node, new);
    insertions_wrap(writer->insertions, start, ts_node_end_byte(node), before, after, layer,
                    writer->number);
    return writer->number;
}

/* The probe takes the statement's place, and the statement starts the next line. */
char *probes_indent(const LogicSource *source, const Statement *statement, const char *code)
{
    size_t column = ts_node_start_point(statement->node).column;
    const char *line = source->text->bytes + statement->probe_at - column;
    if (!source->dialect->is_indented || strspn(line, " \t") < column)
        return g_strdup(code);
    return g_strdup_printf("%s\n%.*s", code, (int)column, line);
}

unsigned probes_add(ProbeWriter *writer, const Statement *statement)
{
    const LogicSource *source = writer->source;
    TSNode node = statement->node;
    if (statement->place == PLACE_BEFORE) {
        g_autofree char *probe = probes_indent(source, statement, source->dialect->probe);
        return probes_wrap(writer, probe, statement->probe_at, node, NULL, LAYER_PROBE);
    }
    if (node_is(node, "elif_clause"))
        node = node_field(node, "condition");
    const char *template = statement->place == PLACE_BODY ? source->dialect->probe_body
                                                          : source->dialect->probe_expression;
    return probes_wrap(writer, template ?: source->dialect->probe_body, ts_node_start_byte(node),
                       node, NULL, LAYER_PROBE);
}
