#include "checks/syntax/node.h"

enum { TEXT_LIMIT = 512 };

bool node_is(TSNode node, const char *type)
{
    return node_exists(node) && strcmp(ts_node_type(node), type) == 0;
}

TSNode node_field(TSNode node, const char *field)
{
    return node_exists(node) ? ts_node_child_by_field_name(node, field, strlen(field)) : NO_NODE;
}

TSNode node_step(TSTreeCursor *cursor, bool down)
{
    bool moved =
        down ? ts_tree_cursor_goto_first_child(cursor) : ts_tree_cursor_goto_next_sibling(cursor);
    return moved ? ts_tree_cursor_current_node(cursor) : NO_NODE;
}

static bool is_significant(TSNode node)
{
    return ts_node_is_named(node) && !ts_node_is_extra(node);
}

TSNode node_first_child(TSNode node)
{
    if (!node_exists(node))
        return NO_NODE;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    FOR_EACH_CHILD(child, &cursor) {
        if (is_significant(child))
            return child;
    }
    return NO_NODE;
}

Nodes *node_children(TSNode node)
{
    Nodes *children = g_array_new(FALSE, FALSE, sizeof(TSNode));
    if (!node_exists(node))
        return children;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    FOR_EACH_CHILD(child, &cursor) {
        if (is_significant(child))
            g_array_append_val(children, child);
    }
    return children;
}

TSNode node_child_of_type(TSNode node, const char *type)
{
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children) {
        if (node_is(child, type))
            return child;
    }
    return NO_NODE;
}

unsigned node_first_line(TSNode node)
{
    return node_exists(node) ? ts_node_start_point(node).row + 1 : 0;
}

unsigned node_last_line(TSNode node)
{
    return node_exists(node) ? ts_node_end_point(node).row + 1 : 0;
}

Blob node_source(TSNode node, const Blob *text)
{
    if (!node_exists(node))
        return (Blob){text->path, "", 0};
    uint32_t start = ts_node_start_byte(node);
    return (Blob){text->path, text->bytes + start, ts_node_end_byte(node) - start};
}

char *node_text(TSNode node, const Blob *text)
{
    Blob source = node_source(node, text);
    return g_strndup(source.bytes, MIN(source.size, TEXT_LIMIT));
}

char *node_unquoted(TSNode node, const Blob *text)
{
    Blob source = node_source(node, text);
    size_t quote = source.size >= 2 && strchr("\"'`<", source.bytes[0]) != NULL &&
                   strchr("\"'`>", source.bytes[source.size - 1]) != NULL;
    return g_strndup(source.bytes + quote, MIN(source.size - 2 * quote, TEXT_LIMIT));
}

TSNode trail_up(Trail trail, size_t steps)
{
    return steps < trail.length ? trail.nodes[trail.length - 1 - steps] : NO_NODE;
}
