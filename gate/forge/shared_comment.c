#include "gate/forge/shared_comment.h"

#include "gate/base/cancel.h"

#define PART_END "<!-- gate:end -->\n"
#define LEFT_OUT "This did not fit here; the job's summary has it.\n"

enum {
    ALL_TEXTS_LIMIT = 30000,
    SMALLEST_TEXT_LIMIT = 6000,
    WRAPPING_BYTES = 200, /* around a part */
    PATIENCE = 20,        /* looks at the comment, while no other job writes to it */
    PAUSE_MS = 500,
};

typedef struct {
    CommentState *state;
    char *line, *text;
} Part;

size_t shared_comment_state_limit(unsigned count)
{
    return COMMENT_STATE_SIZE_LIMIT / count;
}

size_t shared_comment_text_limit(unsigned count)
{
    return MAX(ALL_TEXTS_LIMIT / count, SMALLEST_TEXT_LIMIT);
}

static void part_free(void *data)
{
    Part *part = data;
    comment_state_free(part->state);
    g_free(part->line);
    g_free(part->text);
    g_free(part);
}

static Part *find_part(const GPtrArray *parts, const char *status_name)
{
    FOR_EACH(Part, part, parts) {
        if (status_name == NULL || login_equal(part->state->status_name, status_name))
            return part;
    }
    return NULL;
}

/* An edit in the browser turns the ends of lines into CRLF, so the end is found without its own. */
static void read_part(GPtrArray *parts, const char *start)
{
    g_autoptr(CommentState) state = comment_state_parse(start);
    const char *text = strchr(start, '\n');
    if (state == NULL || text == NULL || find_part(parts, state->status_name) != NULL)
        return;
    const char *end = strstr(text, "\n<!-- gate:") ?: text + strlen(text) - 1;
    Part *part = g_new(Part, 1);
    *part = (Part){g_steal_pointer(&state), g_strndup(start, text + 1 - start),
                   g_strndup(text + 1, end - text)};
    g_ptr_array_add(parts, part);
}

/* `own` (or NULL) takes the place of the part of its name. */
static GPtrArray *read_parts(const char *body, const char *own)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    if (own != NULL)
        read_part(parts, own);
    for (const char *at = body ?: ""; (at = comment_state_find_next(at)) != NULL;)
        read_part(parts, at);
    return parts;
}

CommentState *shared_comment_find(const char *body, const char *status_name)
{
    g_autoptr(GPtrArray) parts = read_parts(body, NULL);
    const Part *part = find_part(parts, status_name);
    return part != NULL ? comment_state_parse(part->line) : NULL;
}

static Part *part_of(const GPtrArray *parts, const Matrix *matrix, const Variant *variant)
{
    g_autofree char *name = g_strconcat(matrix->status_name, "/", variant->result.name, NULL);
    return find_part(parts, name);
}

static size_t count_ahead(const Matrix *matrix, const VariantList *variants, const char *body)
{
    g_autoptr(GPtrArray) parts = read_parts(body, NULL);
    size_t ahead = 0;
    bool is_earlier = false;
    FOR_EACH(const Variant, variant, variants) {
        const Part *part = part_of(parts, matrix, variant);
        ahead += is_earlier && !text_empty(variant->tag.ticket) &&
                 (part == NULL || !text_equal(part->state->ticket, variant->tag.ticket));
        is_earlier = is_earlier || text_equal(variant->tag.ticket, matrix->tag->ticket);
    }
    return ahead;
}

bool shared_comment_await_turn(const Matrix *matrix, const StickyPlace *place,
                               const VariantList *variants, GError **error)
{
    size_t ahead = count_ahead(matrix, variants, NULL);
    /* Whoever is further back waits longer, so that they still take turns once one has died. */
    for (size_t idle = 0; ahead > 0 && idle < PATIENCE + 2 * ahead; idle++) {
        g_autofree char *body = NULL;
        if (!sticky_read(matrix->forge, place, &body, error))
            return false;
        size_t still = count_ahead(matrix, variants, body);
        idle = still < ahead ? 0 : idle;
        ahead = MIN(ahead, still);
        if (ahead > 0 && !cancel_sleep(PAUSE_MS, error))
            return false;
    }
    return true;
}

static int compare_worst_first(const void *left, const void *right)
{
    const VariantResult *one = *(VariantResult *const *)left;
    const VariantResult *other = *(VariantResult *const *)right;
    return THREE_WAY(one->outcome, other->outcome) ?: strcmp(one->name, other->name);
}

static void append_part(GString *out, const Part *part, const Variant *variant, bool is_first,
                        size_t *room)
{
    bool fits = strlen(part->text) <= *room;
    *room -= fits ? strlen(part->text) : 0;
    markdown_open_variant(out, &variant->result,
                          is_first && variant->result.outcome != OUTCOME_PASS);
    g_string_append_printf(out, "%s%s" PART_END, part->line, fits ? part->text : LEFT_OUT);
    markdown_close_variant(out);
}

/* Parts that are about this head, and have something to show, go with their rows. */
static void append_shown_parts(GString *out, GPtrArray *parts, const Matrix *matrix,
                               const VariantList *sorted, const ObjectId *head)
{
    size_t taken = out->len;
    FOR_EACH(const Part, part, parts)
        taken += strlen(part->line) + WRAPPING_BYTES;
    size_t room = COMMENT_SIZE_LIMIT - MIN(taken, COMMENT_SIZE_LIMIT);
    size_t shown = 0;
    FOR_EACH(const Variant, variant, sorted) {
        Part *part = part_of(parts, matrix, variant);
        if (part == NULL || !object_id_equal(&part->state->head, head) || text_empty(part->text))
            continue;
        if (shown++ == 1)
            markdown_open_more_variants(out, "The other variants");
        append_part(out, part, variant, variant == sorted->pdata[0], &room);
        g_ptr_array_remove(parts, part);
    }
    if (shown > 1)
        markdown_close_variant(out);
}

char *shared_comment_compose(const Matrix *matrix, const StickyPlace *place,
                             const VariantList *variants, const char *present, const char *part)
{
    g_autoptr(CommentState) earlier = comment_state_parse(present ?: "");
    g_autoptr(CommentState) state = comment_state_new(place->status_name, place->head, earlier);
    g_autofree char *line = comment_state_format(state, COMMENT_STATE_SIZE_LIMIT);
    GString *out = g_string_new(line);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)variants, NULL, NULL);
    g_ptr_array_sort(sorted, compare_worst_first);
    markdown_append_variants(out, sorted, matrix->count);

    g_autoptr(GPtrArray) parts = read_parts(present, part);
    append_shown_parts(out, parts, matrix, sorted, place->head);
    /* A job that has yet to report still needs what its last one remembered. */
    bool complete = matrix_is_complete(matrix, variants);
    FOR_EACH(const Part, rest, parts) {
        if ((!complete || object_id_equal(&rest->state->head, place->head)) &&
            out->len + strlen(rest->line) + strlen(PART_END) <= COMMENT_SIZE_LIMIT)
            g_string_append_printf(out, "%s" PART_END, rest->line);
    }
    return g_string_free(out, FALSE);
}
