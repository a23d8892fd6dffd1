#include "checks/tests/logic/insertions.h"

#include "gate/base/formats/json_loop.h"

typedef struct {
    size_t at, span;
    bool closes;
    InsertionLayer layer;
    unsigned probe;
    char *text;
} Piece;

static void piece_clear(void *piece)
{
    g_free(((Piece *)piece)->text);
}

Insertions *insertions_new(void)
{
    Insertions *insertions = g_new0(Insertions, 1);
    insertions->pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(insertions->pieces, piece_clear);
    return insertions;
}

void insertions_free(Insertions *insertions)
{
    g_array_unref(insertions->pieces);
    g_free(insertions->companion_name);
    g_free(insertions->companion);
    g_free(insertions);
}

void insertions_wrap(Insertions *insertions, size_t start, size_t end, const char *before,
                     const char *after, InsertionLayer layer, unsigned probe)
{
    const Piece opening = {start, end - start, false, layer, probe, g_strdup(before)};
    g_array_append_val(insertions->pieces, opening);
    if (text_empty(after))
        return;
    const Piece closing = {end, end - start, true, layer, probe, g_strdup(after)};
    g_array_append_val(insertions->pieces, closing);
}

void insertions_add_runtime(Insertions *insertions, size_t at, size_t size, const char *text)
{
    insertions_wrap(insertions, at, size, text, NULL, LAYER_RUNTIME, 0);
}

/* At one offset, what ends there closes from the inside out; then what starts there opens. */
static int compare_pieces(const void *left, const void *right)
{
    const Piece *one = left;
    const Piece *other = right;
    int outer_first = THREE_WAY(other->span, one->span)
                          ?: THREE_WAY(one->layer, other->layer)
                          ?: THREE_WAY(one->probe, other->probe);
    return THREE_WAY(one->at, other->at)
               ?: THREE_WAY(other->closes, one->closes)
               ?: one->closes ? -outer_first
                              : outer_first;
}

json_t *insertions_to_json(Insertions *insertions, size_t shift)
{
    g_array_sort(insertions->pieces, compare_pieces);
    json_t *list = json_array();
    for (size_t i = 0; i < insertions->pieces->len; i++) {
        const Piece *piece = &g_array_index(insertions->pieces, Piece, i);
        json_array_append_new(list, json_pack("[Ioi]", (json_int_t)piece->at + (json_int_t)shift,
                                              json_text(piece->text), piece->probe));
    }
    return list;
}

static json_int_t number_at(const json_t *row, size_t index)
{
    return json_integer_value(json_array_get(row, index));
}

json_t *insertions_join(const json_t *outer, const json_t *inner)
{
    json_t *joined = json_array();
    size_t next = 0;
    FOR_EACH_ITEM(row, outer) {
        if (inner != NULL && number_at(row, 2) == 0)
            continue;
        while (next < json_array_size(inner) &&
               number_at(json_array_get(inner, next), 0) < number_at(row, 0))
            json_array_append(joined, json_array_get(inner, next++));
        json_array_append_new(joined,
                              json_pack("[IOi]", number_at(row, 0), json_array_get(row, 1), 0));
    }
    while (next < json_array_size(inner))
        json_array_append(joined, json_array_get(inner, next++));
    return joined;
}

GString *insertions_apply(const json_t *list, const Blob *text,
                          bool (*is_wanted)(unsigned probe, void *data), void *data)
{
    g_autoptr(GString) out = g_string_sized_new(text->size);
    size_t copied = 0;
    FOR_EACH_ITEM(row, list) {
        json_int_t at;
        const char *piece;
        int probe;
        if (json_unpack(row, "[Isi]", &at, &piece, &probe) != 0 || (size_t)at < copied ||
            (size_t)at > text->size)
            return NULL;
        g_string_append_len(out, text->bytes + copied, (gssize)(at - copied));
        copied = at;
        if (probe == 0 || is_wanted(probe, data))
            g_string_append(out, piece);
    }
    g_string_append_len(out, text->bytes + copied, (gssize)(text->size - copied));
    return g_steal_pointer(&out);
}
