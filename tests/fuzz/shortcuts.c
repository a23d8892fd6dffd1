/* The first line of the input is the file's path, which chooses the language. The head follows,
 * and after a form feed the base. */
#include "checks/shortcuts/rules/rules.h"
#include "tests/fuzz/fuzz.h"

static Blob *copy_side(const char *path, const char *start, const char *end)
{
    size_t size = end - start;
    return blob_new_take(path, memcpy(g_malloc0(size + 1), start, size), size);
}

static void judge(Source *source)
{
    g_autoptr(GPtrArray) product = g_ptr_array_new();
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GTree) removed = string_map_new(NULL);
    g_autoptr(FindingList) findings = finding_list_new();
    g_ptr_array_add(product, source);
    const SourceSet sources = {product, tests, removed};
    stubs_report(&sources, findings);
    guards_report(&sources, findings);
}

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    const char *start = input->bytes + first.next;
    const char *end = input->bytes + input->size;
    const char *middle = memchr(start, '\f', end - start) ?: end;
    g_autoptr(Blob) head = copy_side(path, start, middle);
    g_autoptr(Blob) base = copy_side(path, middle + (middle < end), end);
    g_autoptr(Hunks) hunks = hunks_between(base, head, NULL);
    if (hunks == NULL)
        return;
    Source source = {&(ChangedFile){.path = path}, .hunks = hunks};
    version_open(&source.head, g_steal_pointer(&head), hunks, false);
    version_open(&source.base, g_steal_pointer(&base), hunks, true);
    if (source.head.language != NULL && source.base.language != NULL &&
        version_read(&source.head, NULL) && version_read(&source.base, NULL))
        judge(&source);
    version_clear(&source.head);
    version_clear(&source.base);
}
