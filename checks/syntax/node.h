/* The nodes of a syntax tree. Each function takes an absent node, and gives an absent or empty
 * result for it. */
#pragma once

#include <tree_sitter/api.h>

#include "gate/base/text.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TSTreeCursor, ts_tree_cursor_delete)

#define NO_NODE ((TSNode){0})

static inline bool node_exists(TSNode node)
{
    return !ts_node_is_null(node);
}

bool node_is(TSNode node, const char *type);
TSNode node_field(TSNode node, const char *field);
/* The first named child that is no comment. */
TSNode node_first_child(TSNode node);
TSNode node_child_of_type(TSNode node, const char *type);
unsigned node_first_line(TSNode node);
unsigned node_last_line(TSNode node);
/* The node's bytes within `text`, borrowed. */
Blob node_source(TSNode node, const Blob *text);
/* The start of the same as a string, which the caller frees. */
char *node_text(TSNode node, const Blob *text);
/* The same without the quotes or angle brackets around it. */
char *node_unquoted(TSNode node, const Blob *text);

/* The named children that are no comments, as a GArray of TSNode. */
typedef GArray Nodes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nodes, g_array_unref)
Nodes *node_children(TSNode node);

static inline TSNode nodes_at(const Nodes *nodes, size_t index)
{
    return index < nodes->len ? g_array_index(nodes, TSNode, index) : NO_NODE;
}

#define FOR_EACH_TS_NODE(item, nodes)                                                              \
    for (TSNode item, *item##_next = (TSNode *)(nodes)->data;                                      \
         item##_next != NULL && item##_next < (TSNode *)(nodes)->data + (nodes)->len &&            \
         (item = *item##_next, true);                                                              \
         item##_next++)

/* Visits every child of the cursor's node, be it punctuation or a comment. */
#define FOR_EACH_CHILD(child, cursor)                                                              \
    for (TSNode child = node_step(cursor, true); node_exists(child);                               \
         child = node_step(cursor, false))
TSNode node_step(TSTreeCursor *cursor, bool down);

/* The nodes from the root down to the one being visited. */
typedef struct {
    const TSNode *nodes;
    size_t length;
} Trail;

/* The node `steps` above the one being visited; none above the root. */
TSNode trail_up(Trail trail, size_t steps);
