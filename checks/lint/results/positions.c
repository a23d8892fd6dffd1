#include "checks/lint/results/positions.h"

enum { LAST_IN_ONE_UTF16_UNIT = 0xFFFF };
#define INSIDE_CHARACTER G_MAXUINT

typedef struct {
    guint first[UNIT_COUNT]; /* the index of its first unit */
    guint end;               /* the offset of its line ending */
} LineUnits;

struct Positions {
    GArray *offsets[UNIT_COUNT]; /* guint: where each unit starts, and then the file's size */
    GArray *lines;
};

static void add_units(Positions *positions, TextUnit unit, guint offset, guint count)
{
    for (guint i = 0; i < count; i++)
        g_array_append_vals(positions->offsets[unit], &(guint){i == 0 ? offset : INSIDE_CHARACTER},
                            1);
}

static void start_line(Positions *positions, guint end)
{
    LineUnits line = {.end = end};
    for (TextUnit unit = 0; unit < UNIT_COUNT; unit++)
        line.first[unit] = positions->offsets[unit]->len;
    g_array_append_val(positions->lines, line);
}

static bool add_characters(Positions *positions, const Blob *file, guint start, bool sees_crlf)
{
    for (guint at = start, size = 0; at < file->size; at += size) {
        const char *here = file->bytes + at;
        size = g_utf8_next_char(here) - here;
        if (*here == '\r' && (at + 1 == file->size || here[1] != '\n'))
            return false;
        bool after_cr = at > 0 && here[-1] == '\r';
        guint added_cr = *here == '\n' && sees_crlf && !after_cr;
        add_units(positions, UNIT_BYTE, at, size + added_cr);
        add_units(positions, UNIT_UTF16, at,
                  1 + (g_utf8_get_char(here) > LAST_IN_ONE_UTF16_UNIT) + added_cr);
        add_units(positions, UNIT_CHARACTER, at, 1 + added_cr);
        if (*here == '\n') {
            g_array_index(positions->lines, LineUnits, positions->lines->len - 1).end =
                at - after_cr;
            start_line(positions, file->size);
        }
    }
    return true;
}

Positions *positions_new(const Blob *file, bool sees_crlf)
{
    if (!g_utf8_validate_len(file->bytes, file->size, NULL))
        return NULL;
    g_autoptr(Positions) positions = g_new0(Positions, 1);
    positions->lines = g_array_new(FALSE, FALSE, sizeof(LineUnits));
    for (TextUnit unit = 0; unit < UNIT_COUNT; unit++)
        positions->offsets[unit] = g_array_new(FALSE, FALSE, sizeof(guint));
    /* Only offsets in bytes count a byte order mark. */
    guint mark = file->size - text_skip_utf8_mark(file).size;
    add_units(positions, UNIT_BYTE, 0, mark);
    start_line(positions, file->size);
    if (!add_characters(positions, file, mark, sees_crlf))
        return NULL;
    for (TextUnit unit = 0; unit < UNIT_COUNT; unit++)
        add_units(positions, unit, file->size, 1);
    return g_steal_pointer(&positions);
}

void positions_free(Positions *positions)
{
    for (TextUnit unit = 0; unit < UNIT_COUNT; unit++)
        g_array_unref(positions->offsets[unit]);
    g_array_unref(positions->lines);
    g_free(positions);
}

bool positions_find(const Positions *positions, TextUnit unit, TextPosition position,
                    size_t *offset)
{
    if (position.line < 0 || position.line > positions->lines->len)
        return false;
    const LineUnits *line =
        position.line > 0 ? &g_array_index(positions->lines, LineUnits, position.line - 1) : NULL;
    if (line != NULL && position.column == COLUMN_AT_END) {
        *offset = line->end;
        return true;
    }
    const GArray *offsets = positions->offsets[unit];
    guint first = line != NULL ? line->first[unit] : 0;
    if (position.column < 1 || position.column > offsets->len - first)
        return false;
    *offset = g_array_index(offsets, guint, first + position.column - 1);
    return *offset != INSIDE_CHARACTER && (line == NULL || *offset <= line->end);
}
