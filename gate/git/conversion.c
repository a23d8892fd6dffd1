#include "gate/git/conversion.h"

#include "gate/base/regex.h"

/* iconv loads a module for each encoding, and a change must not choose among the obscure ones. */
#define USUAL_ENCODINGS                                                                            \
    "(?i)^(?:UTF-?(?:8|16|32)(?:[LB]E)?|UCS-[24](?:[LB]E)?|ISO-?8859-\\d+|LATIN-?\\d|"             \
    "(?:CP|WINDOWS-|IBM)\\d+|S(?:HIFT[-_])?JIS|EUC-?(?:JP|KR|CN)|GB(?:K|2312|18030)|BIG5|"         \
    "KOI8-[RU])$"

bool conversion_equal(const Conversion *left, const Conversion *right)
{
    return left->eol == right->eol && left->ident == right->ident &&
           text_equal(left->encoding, right->encoding);
}

bool conversion_may_be_asked(const Blob *attributes)
{
    FOR_EACH_STRING(word, STRINGS("eol=crlf", "ident", "working-tree-encoding")) {
        if (memmem(attributes->bytes, attributes->size, word, strlen(word)) != NULL)
            return true;
    }
    return false;
}

static void replace(Blob **blob, GString *content)
{
    size_t size = content->len;
    Blob *made = blob_new_take((*blob)->path, g_string_free(content, FALSE), size);
    blob_free(*blob);
    *blob = made;
}

/* The length of `$Id$` or of an earlier expansion at `at`, or 0. One with a space in the middle is
 * another system's. */
static size_t ident_length(const char *at)
{
    if (g_str_has_prefix(at, "$Id$"))
        return strlen("$Id$");
    if (!g_str_has_prefix(at, "$Id:"))
        return 0;
    const char *value = at + strlen("$Id:");
    size_t length = strcspn(value, "$\n");
    bool is_foreign = length > 2 && memchr(value + 1, ' ', length - 2) != NULL;
    return value[length] == '$' && !is_foreign ? strlen("$Id:$") + length : 0;
}

static GString *expand_ident(const Blob *blob, const ObjectId *id, size_t limit)
{
    GString *out = g_string_sized_new(blob->size);
    for (size_t at = 0; at < blob->size && out->len <= limit;) {
        size_t length = blob->bytes[at] == '$' ? ident_length(blob->bytes + at) : 0;
        if (length > 0)
            g_string_append_printf(out, "$Id: %s $", id->hex);
        else
            g_string_append_c(out, blob->bytes[at]);
        at += MAX(length, 1);
    }
    return out;
}

/* Under `text=auto`, Git leaves alone what has a CR already or looks binary. */
static bool is_text_with_plain_endings(const Blob *blob)
{
    enum { END_OF_FILE = 0x1a, PRINTABLE_PER_CONTROL = 128 };
    size_t size = blob->size - (blob->size > 0 && blob->bytes[blob->size - 1] == END_OF_FILE);
    size_t printable = 0;
    size_t control = 0;
    for (size_t i = 0; i < size; i++) {
        char byte = blob->bytes[i];
        if (byte == '\r' || byte == '\0')
            return false;
        if (byte != '\n')
            ++*(g_ascii_iscntrl(byte) && !strchr("\b\t\033\f", byte) ? &control : &printable);
    }
    return control <= printable / PRINTABLE_PER_CONTROL;
}

static GString *end_lines_with_crlf(const Blob *blob)
{
    GString *out = g_string_sized_new(blob->size);
    for (size_t i = 0; i < blob->size; i++) {
        if (blob->bytes[i] == '\n' && (i == 0 || blob->bytes[i - 1] != '\r'))
            g_string_append_c(out, '\r');
        g_string_append_c(out, blob->bytes[i]);
    }
    return out;
}

/* As with Git, content that cannot be converted is written as it is stored. */
static bool encode(Blob **blob, const char *name, GError **error)
{
    g_autofree char *marked = regex_capture(REGEX("(?i)^(UTF-?16[LB]E)-BOM$"), name);
    const char *encoding = marked ?: name;
    if (!pattern_finds(USUAL_ENCODINGS, encoding))
        return fail(error, GATE_ERROR_INPUT,
                    "cannot check out %s in its `working-tree-encoding`; use a usual one, such as "
                    "UTF-16",
                    (*blob)->path);
    g_autoptr(GString) text = g_string_new(marked != NULL ? "\xef\xbb\xbf" : "");
    g_string_append_len(text, (*blob)->bytes, (gssize)(*blob)->size);
    gsize size = 0;
    g_autofree char *bytes =
        g_convert(text->str, (gssize)text->len, encoding, "UTF-8", NULL, &size, NULL);
    if (bytes != NULL)
        replace(blob, g_string_new_len(bytes, (gssize)size));
    return true;
}

Blob *conversion_apply(const Conversion *conversion, const ObjectId *id, Blob *stored, size_t limit,
                       GError **error)
{
    g_autoptr(Blob) blob = stored;
    if (blob == NULL || blob->size == 0)
        return g_steal_pointer(&blob);
    if (conversion->ident)
        replace(&blob, expand_ident(blob, id, limit));
    if (conversion->eol == EOL_CRLF ||
        (conversion->eol == EOL_CRLF_IF_TEXT && is_text_with_plain_endings(blob)))
        replace(&blob, end_lines_with_crlf(blob));
    if (!text_empty(conversion->encoding) && blob->size <= limit &&
        !encode(&blob, conversion->encoding, error))
        return NULL;
    if (blob->size > limit)
        return fail_null(error, GATE_ERROR_LIMIT,
                         "with its attributes applied, %s is over the limit of %zu MiB", blob->path,
                         limit / MIB);
    return g_steal_pointer(&blob);
}
