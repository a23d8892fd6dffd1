/* The first line of the input is the file's path, which chooses the scanners. */
#include "checks/risky/scan.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    Blob file = {path, input->bytes + first.next, input->size - first.next};
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(Embedded) embedded = embedded_may_be_in(path) ? embedded_read(&file, NULL) : NULL;
    if (embedded != NULL)
        scan_embedded(embedded, hits, NULL);
    else
        scan_file(&file, hits, NULL);
}
