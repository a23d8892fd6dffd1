/* The first line of the input is the file's path, which chooses the language. */
#include "checks/syntax/outline.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    Blob file = {path, input->bytes + first.next, input->size - first.next};
    g_autoptr(Outline) outline = outline_read(language_of_path(path), &file);
    FOR_EACH(const Item, item, outline->items) {
        const Range ranges[] = {item->whole, item->name_range, item->body};
        for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
            g_assert(ranges[i].start <= ranges[i].end && ranges[i].end <= file.size);
    }
}
