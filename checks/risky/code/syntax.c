#include "checks/risky/code/syntax.h"

#include <malloc.h>

#define PARSE_MEMORY_LIMIT (384 * MIB)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TSParser, ts_parser_delete)

/* Reading the clock is a system call, so it is done once in so many steps. */
enum { PARSE_STEPS_A_CHECK = 8, NODES_A_CHECK = 256, TEXT_LIMIT = 512 };

typedef struct {
    const Scan *scan;
    unsigned steps;
    GError **error;
} Progress;

/* Some grammars keep hundreds of bytes for each byte of an ambiguous text. */
static _Thread_local size_t parser_bytes;

static void *counted(void *memory)
{
    parser_bytes += malloc_usable_size(memory);
    return memory;
}

static void *uncounted(void *memory)
{
    parser_bytes -= MIN(malloc_usable_size(memory), parser_bytes);
    return memory;
}

static void *counted_malloc(size_t size)
{
    return counted(g_malloc(size));
}

static void *counted_calloc(size_t count, size_t size)
{
    return counted(g_malloc0_n(count, size));
}

static void *counted_realloc(void *memory, size_t size)
{
    return counted(g_realloc(uncounted(memory), size));
}

static void counted_free(void *memory)
{
    g_free(uncounted(memory));
}

static void count_parser_memory(void)
{
    static gsize installed;
    if (g_once_init_enter(&installed)) {
        ts_set_allocator(counted_malloc, counted_calloc, counted_realloc, counted_free);
        g_once_init_leave(&installed, 1);
    }
}

static bool must_stop(TSParseState *state)
{
    Progress *progress = state->payload;
    if (parser_bytes > PARSE_MEMORY_LIMIT)
        return !fail(progress->error, GATE_ERROR_LIMIT, "parsing it took over %zu MiB of memory",
                     PARSE_MEMORY_LIMIT / MIB);
    return ++progress->steps % PARSE_STEPS_A_CHECK == 0 &&
           !scan_may_continue(progress->scan, progress->error);
}

static const char *read_text(void *payload, uint32_t offset, G_GNUC_UNUSED TSPoint point,
                             uint32_t *size)
{
    const Blob *text = payload;
    offset = MIN(offset, text->size);
    *size = text->size - offset;
    return text->bytes + offset;
}

TSTree *syntax_parse(const Scan *scan, const TSLanguage *grammar, const Blob *text, GError **error)
{
    if (!scan_may_parse(scan, error) || !scan_may_continue(scan, error))
        return NULL;
    count_parser_memory();
    g_autoptr(TSParser) parser = ts_parser_new();
    bool compatible = ts_parser_set_language(parser, grammar);
    g_assert(compatible);
    Progress progress = {scan, 0, error};
    TSInput input = {(Blob *)text, read_text, TSInputEncodingUTF8};
    return ts_parser_parse_with_options(parser, NULL, input,
                                        (TSParseOptions){&progress, must_stop});
}

TSNode trail_up(Trail trail, size_t steps)
{
    return steps < trail.length ? trail.nodes[trail.length - 1 - steps] : NO_NODE;
}

/* Moves to the next node that is not below the present one, and shortens the trail to its parent.
 */
static bool step_over(TSTreeCursor *cursor, Nodes *trail)
{
    do {
        g_array_set_size(trail, trail->len - 1);
        if (ts_tree_cursor_goto_next_sibling(cursor))
            return true;
    } while (ts_tree_cursor_goto_parent(cursor));
    return false;
}

bool syntax_walk(const Scan *scan, const TSTree *tree, bool (*visit)(Trail trail, void *data),
                 void *data, GError **error)
{
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    g_autoptr(Nodes) trail = g_array_new(FALSE, FALSE, sizeof(TSNode));
    for (size_t visited = 1;; visited++) {
        if (visited % NODES_A_CHECK == 0 && !scan_may_continue(scan, error))
            return false;
        TSNode node = ts_tree_cursor_current_node(&cursor);
        g_array_append_val(trail, node);
        bool enter =
            ts_node_is_named(node) && visit((Trail){(TSNode *)trail->data, trail->len}, data);
        if (!(enter && ts_tree_cursor_goto_first_child(&cursor)) && !step_over(&cursor, trail))
            return true;
    }
}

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
