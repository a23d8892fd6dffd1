#include "checks/secrets/engine/archives.h"

#define ZLIB_CONST
#include <zip.h>
#include <zlib.h>

enum { CHUNK = 64 * KIB, MEMBER_COST = 512, GZIP_WINDOW = MAX_WBITS + 16 };

/* Gives the count of bytes read, or at most 0 at the end. */
typedef gssize Reader(void *source, char *buffer);

static bool add_member(Reader *read, void *source, size_t *budget, GPtrArray *members,
                       GError **error)
{
    g_autoptr(GString) content = g_string_new(NULL);
    g_autofree char *buffer = g_malloc(CHUNK);
    for (gssize count; content->len <= *budget && (count = read(source, buffer)) > 0;)
        g_string_append_len(content, buffer, count);
    size_t size = content->len;
    if (size + MEMBER_COST > *budget)
        return fail(error, GATE_ERROR_LIMIT, "it is an archive that unpacks to too much");
    *budget -= size + MEMBER_COST;
    g_ptr_array_add(members,
                    blob_new_take("", g_string_free(g_steal_pointer(&content), false), size));
    return true;
}

static gssize read_zip(void *file, char *buffer)
{
    return zip_fread(file, buffer, CHUNK);
}

static bool unpack_zip(const Blob *blob, size_t *budget, GPtrArray *members, GError **error)
{
    zip_source_t *source = zip_source_buffer_create(blob->bytes, blob->size, 0, NULL);
    zip_t *archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (archive == NULL) {
        zip_source_free(source);
        return true;
    }
    bool fits = true;
    for (zip_int64_t i = 0; fits && i < zip_get_num_entries(archive, 0); i++) {
        zip_file_t *file = zip_fopen_index(archive, i, 0);
        if (file != NULL) {
            fits = add_member(read_zip, file, budget, members, error);
            zip_fclose(file);
        }
    }
    zip_discard(archive);
    return fits;
}

/* Several streams may follow each other. */
static gssize read_gzip(void *source, char *buffer)
{
    z_stream *stream = source;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = CHUNK;
    while (stream->avail_out > 0 && inflate(stream, Z_NO_FLUSH) == Z_STREAM_END)
        inflateReset(stream);
    return CHUNK - stream->avail_out;
}

static bool unpack_gzip(const Blob *blob, size_t *budget, GPtrArray *members, GError **error)
{
    z_stream stream = {.next_in = (const Bytef *)blob->bytes, .avail_in = blob->size};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return fail(error, GATE_ERROR_LIMIT, "there is no memory to unpack it");
    bool fits = add_member(read_gzip, &stream, budget, members, error);
    inflateEnd(&stream);
    return fits;
}

bool archive_unpack(const Blob *blob, size_t *budget, GPtrArray *members, GError **error)
{
    if (g_str_has_prefix(blob->bytes, "PK\3\4"))
        return unpack_zip(blob, budget, members, error);
    return !g_str_has_prefix(blob->bytes, "\x1f\x8b\x08") ||
           unpack_gzip(blob, budget, members, error);
}
