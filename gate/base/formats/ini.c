#include "gate/base/formats/ini.h"

bool ini_read(const Blob *text, void (*visit)(const IniLine *line, void *data), void *data)
{
    g_autofree char *section = NULL;
    g_autofree char *key = NULL;
    size_t key_indent = 0;
    bool valid = true;
    for (Line line = {0}; text_next_line(text, &line);) {
        /* Python would end a line at a lone carriage return, and see settings in our comment. */
        valid &= g_utf8_validate_len(line.start, line.length, NULL) &&
                 memchr(line.start, '\r', line.length) == NULL;
        g_autofree char *whole = g_strchomp(g_strndup(line.start, line.length));
        size_t indent = strspn(whole, " \t\f");
        char *value = whole + indent;
        if (strchr("#;", value[0]) != NULL)
            continue;
        bool continues = key != NULL && indent > key_indent;
        if (!continues) {
            g_clear_pointer(&key, g_free);
            key_indent = indent;
            bool opens_section = value[0] == '[';
            char *end = opens_section ? strrchr(value, ']') : strpbrk(value, "=:");
            if (end == NULL || (!opens_section && section == NULL)) {
                valid = false;
                continue;
            }
            *end = '\0';
            if (opens_section)
                text_set(&section, value + 1);
            else
                key = g_strchomp(g_ascii_strdown(value, -1));
            value = g_strchug(end + 1);
        }
        visit(&(IniLine){section, key, value, continues, line.number}, data);
    }
    return valid;
}

typedef struct {
    json_t *document, *text;
    GString *value; /* of `text`, which is set once it is whole */
    bool repeats;
} Builder;

static void add_line(const IniLine *line, void *data)
{
    Builder *builder = data;
    if (line->continues) {
        g_string_append_printf(builder->value, "\n%s", line->value);
        return;
    }
    json_string_set(builder->text, builder->value->str);
    g_string_assign(builder->value, line->value);
    json_t *holder =
        line->key != NULL ? json_object_get(builder->document, line->section) : builder->document;
    json_t *member = line->key != NULL ? json_string("") : json_object();
    builder->repeats |= json_object_get(holder, line->key ?: line->section) != NULL;
    builder->text =
        json_object_set_new(holder, line->key ?: line->section, member) == 0 ? member : NULL;
}

json_t *ini_parse(const Blob *blob)
{
    g_autoptr(Blob) text = text_decode(blob, NULL);
    g_autoptr(json_t) document = json_object();
    g_autoptr(GString) value = g_string_new(NULL);
    Builder builder = {document, .value = value};
    bool valid = text != NULL && ini_read(text, add_line, &builder) && !builder.repeats;
    json_string_set(builder.text, value->str);
    return valid ? g_steal_pointer(&document) : NULL;
}
