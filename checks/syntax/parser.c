#include "checks/syntax/parser.h"

#include <malloc.h>
#include <time.h>

#define PARSE_MEMORY_LIMIT (384 * MIB)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TSParser, ts_parser_delete)

/* Reading the clock is a system call, so it is done once in so many steps. */
enum { PARSE_STEPS_A_CHECK = 8, NODES_A_CHECK = 256, BYTES_A_CHECK = 128 * KIB };

typedef struct {
    const Blob *text;
    Deadline deadline;
    unsigned steps;
    GError *error; /* the limit that was hit */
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

static gint64 thread_milliseconds(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

Deadline parser_deadline(void)
{
    return thread_milliseconds() + PARSE_SECONDS_LIMIT * 1000;
}

bool parser_check_time(Deadline deadline, GError **error)
{
    return thread_milliseconds() <= deadline ||
           fail(error, GATE_ERROR_LIMIT, "parsing it took over %d seconds", PARSE_SECONDS_LIMIT);
}

bool parser_check_size(const Blob *text, GError **error)
{
    return text->size <= PARSE_SIZE_LIMIT ||
           fail(error, GATE_ERROR_LIMIT, "it is over the %zu MiB that gate parses",
                PARSE_SIZE_LIMIT / MIB);
}

static bool must_stop(TSParseState *state)
{
    Progress *progress = state->payload;
    if (progress->error == NULL && parser_bytes > PARSE_MEMORY_LIMIT)
        fail(&progress->error, GATE_ERROR_LIMIT, "parsing it took over %zu MiB of memory",
             PARSE_MEMORY_LIMIT / MIB);
    if (progress->error == NULL && ++progress->steps % PARSE_STEPS_A_CHECK == 0)
        parser_check_time(progress->deadline, &progress->error);
    return progress->error != NULL;
}

/* One step of a grammar can look ahead to the end of the text. So the text comes in pieces, and
 * ends when the time is up. */
static const char *read_text(void *payload, uint32_t offset, G_GNUC_UNUSED TSPoint point,
                             uint32_t *size)
{
    Progress *progress = payload;
    offset = MIN(offset, progress->text->size);
    size_t rest = progress->text->size - offset;
    if (progress->error == NULL && rest > BYTES_A_CHECK)
        parser_check_time(progress->deadline, &progress->error);
    *size = progress->error == NULL ? MIN(rest, BYTES_A_CHECK) : 0;
    return progress->text->bytes + offset;
}

Syntax *syntax_parse(const Language *language, const Blob *text, Deadline deadline, GError **error)
{
    if (!parser_check_time(deadline, error))
        return NULL;
    count_parser_memory();
    g_autoptr(TSParser) parser = ts_parser_new();
    bool compatible = ts_parser_set_language(parser, language->grammar());
    g_assert(compatible);
    Progress progress = {text, deadline};
    TSInput input = {&progress, read_text, TSInputEncodingUTF8};
    TSTree *tree =
        ts_parser_parse_with_options(parser, NULL, input, (TSParseOptions){&progress, must_stop});
    if (progress.error != NULL) {
        ts_tree_delete(tree);
        g_propagate_error(error, progress.error);
        return NULL;
    }
    Syntax syntax = {language, text, tree, deadline,
                     g_new0(const Shape *, ts_language_symbol_count(language->grammar()))};
    return g_memdup2(&syntax, sizeof syntax);
}

void syntax_free(Syntax *syntax)
{
    ts_tree_delete(syntax->tree);
    g_free(syntax->shapes);
    g_clear_pointer(&syntax->scopes, g_array_unref);
    g_clear_pointer(&syntax->wildcard_imports, g_ptr_array_unref);
    g_free(syntax);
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

bool syntax_walk(const Syntax *syntax, bool (*visit)(Trail trail, void *data), void *data,
                 GError **error)
{
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(syntax_root(syntax));
    g_autoptr(Nodes) trail = g_array_new(FALSE, FALSE, sizeof(TSNode));
    for (size_t visited = 1;; visited++) {
        if (visited % NODES_A_CHECK == 0 && !parser_check_time(syntax->deadline, error))
            return false;
        TSNode node = ts_tree_cursor_current_node(&cursor);
        g_array_append_val(trail, node);
        bool enter =
            ts_node_is_named(node) && visit((Trail){(TSNode *)trail->data, trail->len}, data);
        if (!(enter && ts_tree_cursor_goto_first_child(&cursor)) && !step_over(&cursor, trail))
            return true;
    }
}
