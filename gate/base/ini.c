#include "gate/base/ini.h"

typedef struct {
    json_t *document;
    json_t *section;
    char *key; /* whose value is being read, or NULL */
    size_t key_indent;
    GString *value;
} IniReader;

static void finish_value(IniReader *reader)
{
    if (reader->key != NULL)
        json_put_text(reader->section, reader->key, reader->value->str);
    g_clear_pointer(&reader->key, g_free);
}

static bool start_section(IniReader *reader, const char *text)
{
    const char *close = strrchr(text, ']');
    if (close == NULL)
        return false;
    g_autofree char *name = g_strndup(text + 1, close - text - 1);
    if (json_object_get(reader->document, name) != NULL)
        return false;
    reader->section = json_object();
    return json_object_set_new(reader->document, name, reader->section) == 0;
}

static bool start_value(IniReader *reader, const char *text, size_t indent)
{
    size_t length = strcspn(text, "=:");
    if (reader->section == NULL || text[length] == '\0')
        return false;
    reader->key = g_strchomp(g_ascii_strdown(text, (gssize)length));
    reader->key_indent = indent;
    const char *value = text + length + 1;
    g_string_assign(reader->value, value + strspn(value, " \t"));
    return json_object_get(reader->section, reader->key) == NULL;
}

static bool read_line(IniReader *reader, const Line *line)
{
    /* Python would end a line at a lone carriage return, and see settings where we see a comment.
     */
    if (!g_utf8_validate_len(line->start, line->length, NULL) ||
        memchr(line->start, '\r', line->length) != NULL)
        return false;
    g_autofree char *whole = g_strchomp(g_strndup(line->start, line->length));
    size_t indent = strspn(whole, " \t\f");
    const char *text = whole + indent;
    if (text[0] == '\0' || text[0] == '#' || text[0] == ';')
        return true;
    if (reader->key != NULL && indent > reader->key_indent) {
        g_string_append_printf(reader->value, "\n%s", text);
        return true;
    }
    finish_value(reader);
    return text[0] == '[' ? start_section(reader, text) : start_value(reader, text, indent);
}

json_t *ini_parse(const Blob *blob)
{
    g_autoptr(Blob) text = text_decode(blob, NULL);
    g_autoptr(json_t) document = json_object();
    g_autoptr(GString) value = g_string_new(NULL);
    IniReader reader = {.document = document, .value = value};
    bool valid = text != NULL;
    for (Line line = {0}; valid && text_next_line(text, &line);)
        valid = read_line(&reader, &line);
    finish_value(&reader);
    return valid ? g_steal_pointer(&document) : NULL;
}
