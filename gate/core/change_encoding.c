#include "gate/core/change_encoding.h"

#include "gate/base/text.h"

typedef struct {
    ChangeKind kind;
    ObjectId base, head, merge_base;
    unsigned commits, files;
} Header;

static void put(GString *bytes, const void *value, size_t size)
{
    g_string_append_len(bytes, value, (gssize)size);
}

static void put_text(GString *bytes, const char *text)
{
    put(bytes, text ?: "", strlen(text ?: "") + 1);
}

static void put_file(GString *bytes, const TreeFile *file)
{
    put_text(bytes, file->path);
    put(bytes, &file->id, sizeof file->id);
    put(bytes, &file->mode, sizeof file->mode);
}

void change_encode(const Change *change, GString *bytes)
{
    const Header header = {change->kind,       change->base,         change->head,
                           change->merge_base, change->commits->len, change->files->len};
    put(bytes, &header, sizeof header);
    put_text(bytes, change->base_name);
    put(bytes, change->commits->data, header.commits * sizeof(ObjectId));
    FOR_EACH(const ChangedFile, file, change->files) {
        put_file(bytes, &file->before);
        put_file(bytes, &file->after);
    }
}

static void take(const char **at, void *value, size_t size)
{
    memcpy(value, *at, size);
    *at += size;
}

static char *take_text(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text_empty(text) ? NULL : g_strdup(text);
}

static void take_file(const char **at, TreeFile *file)
{
    file->path = take_text(at);
    take(at, &file->id, sizeof file->id);
    take(at, &file->mode, sizeof file->mode);
}

Change *change_decode(const char *bytes)
{
    Header header;
    take(&bytes, &header, sizeof header);
    Change *change = g_new(Change, 1);
    *change = (Change){header.kind,
                       header.base,
                       header.head,
                       header.merge_base,
                       take_text(&bytes),
                       g_array_new(FALSE, FALSE, sizeof(ObjectId)),
                       g_ptr_array_new_full(header.files, (GDestroyNotify)changed_file_free)};
    g_array_append_vals(change->commits, bytes, header.commits);
    bytes += header.commits * sizeof(ObjectId);
    for (unsigned i = 0; i < header.files; i++) {
        ChangedFile *file = g_new(ChangedFile, 1);
        take_file(&bytes, &file->before);
        take_file(&bytes, &file->after);
        file->path = file->after.path ?: file->before.path;
        g_ptr_array_add(change->files, file);
    }
    return change;
}
