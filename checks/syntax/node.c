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

static bool is_significant(TSNode node)
{
    return ts_node_is_named(node) && !ts_node_is_extra(node);
}

TSNode node_first_child(TSNode node)
{
    if (!node_exists(node))
        return NO_NODE;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        if (is_significant(ts_tree_cursor_current_node(&cursor)))
            return ts_tree_cursor_current_node(&cursor);
    }
    return NO_NODE;
}

Nodes *node_children(TSNode node)
{
    Nodes *children = g_array_new(FALSE, FALSE, sizeof(TSNode));
    if (!node_exists(node))
        return children;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (is_significant(child))
            g_array_append_val(children, child);
    }
    return children;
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
