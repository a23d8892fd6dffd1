/* The first line of the input is the file's path, which chooses the language. */
#include "checks/shortcuts/model/version.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    size_t size = input->size - first.next;
    char *bytes = memcpy(g_malloc0(size + 1), input->bytes + first.next, size);
    g_autoptr(Hunks) hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    g_array_append_vals(hunks, &(Hunk){1, 0, 1, size}, 1);
    Version version = {0};
    version_open(&version, blob_new_take(path, bytes, size), hunks, false);
    if (version.language != NULL && version_read(&version, NULL)) {
        FOR_EACH(const Function, function, version.functions)
            g_free(version_quote(&version, function->first_line, function->last_line, ""));
    }
    version_clear(&version);
}
