#include "checks/project/media.h"

#include "gate/base/regex.h"

static bool is_named_as_media(const char *path)
{
    return regex_finds(
        REGEX(
            "(?i)\\.(mp[34]|m4[av]|mov|mkv|webm|avi|wmv|flv|mpe?g|og[gav]|opus|wav|flac|aac|aiff?|"
            "a?png|jpe?g|gif|webp|avif|heic|tiff?|bmp|exr|hdr|psd|xcf|pdf|[ot]tf|ttc|woff2?|glb|"
            "fbx|blend)\\z"),
        path);
}

Blob *media_load(View *view, const TreeFile *file, size_t limit, GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) blob = view_load(view, file, limit, &why);
    if (blob == NULL && error_is(why, GATE_ERROR_LIMIT) && is_named_as_media(file->path))
        blob = view_load(view, file, MEDIA_SIZE_LIMIT, NULL);
    if (why == NULL ||
        (blob != NULL && !text_is_utf16(blob) && memchr(blob->bytes, '\0', MIN(blob->size, MIB))))
        return g_steal_pointer(&blob);
    fail_with(error, &why);
    return NULL;
}
