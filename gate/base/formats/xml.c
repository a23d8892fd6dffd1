#include "gate/base/formats/xml.h"

#include <expat.h>

#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
#define current_line XML_GetCurrentLineNumber64
#else
#define current_line XML_GetCurrentLineNumber
#endif

#include "gate/base/regex.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(XML_Parser, XML_ParserFree, NULL)

typedef struct {
    XML_Parser parser;
    const XmlHandler *handler;
    void *data;
    GString *text;
    unsigned depth;
    const char *refusal;
} XmlReader;

static void stop(XmlReader *reader, const char *refusal)
{
    reader->refusal = refusal;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void on_open(void *data, const char *name, const char **attributes)
{
    XmlReader *reader = data;
    g_string_truncate(reader->text, 0);
    if (++reader->depth > XML_DEPTH_LIMIT)
        stop(reader, "nested more than 128 levels deep");
    else
        reader->handler->open(reader->data, name, attributes, current_line(reader->parser));
}

static void on_close(void *data, const char *name)
{
    XmlReader *reader = data;
    reader->depth--;
    if (reader->refusal == NULL)
        reader->handler->close(reader->data, name, reader->text->str);
    g_string_truncate(reader->text, 0);
}

static void on_text(void *data, const char *text, int length)
{
    XmlReader *reader = data;
    g_string_append_len(reader->text, text, MIN(length, XML_TEXT_LIMIT - (int)reader->text->len));
}

static void on_entity(void *data, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int is_parameter,
                      G_GNUC_UNUSED const char *value, G_GNUC_UNUSED int length,
                      G_GNUC_UNUSED const char *base, G_GNUC_UNUSED const char *system_id,
                      G_GNUC_UNUSED const char *public_id, G_GNUC_UNUSED const char *notation)
{
    stop(data, "entity declarations are not accepted");
}

/* The length of a control character that XML forbids, raw or as `&#27;`, or 0. */
static size_t forbidden_length(const char *at, size_t left)
{
    guint64 code = (guchar)*at;
    size_t length = 1;
    if (*at == '&' && left >= 4 && at[1] == '#') {
        char digits[8] = {0};
        memcpy(digits, at + 2, MIN(left - 2, sizeof digits - 1));
        char *end = NULL;
        bool hex = digits[0] == 'x';
        code = g_ascii_strtoull(digits + hex, &end, hex ? 16 : 10);
        if (*end != ';' || end == digits + hex)
            return 0;
        length = (size_t)(end - digits) + 3;
    }
    return code < ' ' && code != '\t' && code != '\n' && code != '\r' ? length : 0;
}

static bool feed(XML_Parser parser, const Blob *blob)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    /* Large pieces, because expat reads an unfinished token again with every piece. */
    g_autoptr(GString) piece = g_string_new(NULL);
    for (size_t at = 0; at < blob->size;) {
        size_t forbidden = forbidden_length(blob->bytes + at, blob->size - at);
        if (forbidden > 0)
            g_string_append(piece, replacement);
        else
            g_string_append_c(piece, blob->bytes[at]);
        at += MAX(forbidden, 1);
        if (piece->len >= 8 * MIB) {
            if (XML_Parse(parser, piece->str, (int)piece->len, false) != XML_STATUS_OK)
                return false;
            g_string_truncate(piece, 0);
        }
    }
    return XML_Parse(parser, piece->str, (int)piece->len, true) == XML_STATUS_OK;
}

bool xml_read(const Blob *blob, const XmlHandler *handler, void *data, GError **error)
{
    g_autoptr(Blob) decoded = NULL;
    if (text_is_utf16(blob) && (blob = decoded = text_decode(blob, error)) == NULL)
        return false;
    /* UTF-16 has been decoded by now, so a declaration of it no longer holds. */
    bool was_utf16 =
        regex_finds_in(REGEX("(?i)^<\\?xml [^>]{0,80}utf-16"), blob->bytes, blob->size);
    g_auto(XML_Parser) parser = XML_ParserCreate(was_utf16 ? "UTF-8" : NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    XmlReader reader = {parser, handler, data, text};
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_open, on_close);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetEntityDeclHandler(parser, on_entity);
    if (feed(parser, blob))
        return true;
    return fail_at(error, GATE_ERROR_INPUT, blob->path, current_line(parser), "not valid XML: %s",
                   reader.refusal != NULL ? reader.refusal
                                          : XML_ErrorString(XML_GetErrorCode(parser)));
}

const char *xml_attribute(Strings attributes, const char *name)
{
    for (; *attributes != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    }
    return NULL;
}
