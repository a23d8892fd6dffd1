#include "checks/tests/behavior/plan/type_text.h"

#include "gate/base/regex.h"

static void add_part(GStrvBuilder *parts, const char *start, const char *end)
{
    g_autofree char *part = g_strstrip(g_strndup(start, end - start));
    if (*part != '\0')
        g_strv_builder_add(parts, part);
}

GStrv type_text_split(const char *text, const char *separators)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    const char *start = text;
    int depth = 0;
    char quote = '\0';
    for (const char *at = text; *at != '\0'; at++) {
        bool is_arrow = *at == '>' && at > text && at[-1] == '=';
        if (quote != '\0' || strchr("'\"`", *at) != NULL) {
            quote = quote == '\0' ? *at : *at == quote ? '\0' : quote;
        } else if (strchr("([{<)]}>", *at) != NULL) {
            depth += strchr("([{<", *at) != NULL ? 1 : is_arrow ? 0 : -1;
        } else if (depth == 0 && strchr(separators, *at) != NULL) {
            add_part(parts, start, at);
            start = at + 1;
        }
    }
    add_part(parts, start, start + strlen(start));
    return g_strv_builder_end(parts);
}

bool type_field_read(const char *text, TypeField *field)
{
    g_auto(GStrv) parts =
        regex_groups(REGEX("(?s)^(?:readonly\\s+)?['\"]?([\\w$-]+)['\"]?\\s*(\\?|)\\s*(?::\\s*((?:["
                           "^=]|=>)*?))?\\s*(?:=(?!>)\\s*(.*))?$"),
                     text);
    if (parts != NULL)
        *field = (TypeField){g_strdup(parts[1]), g_strdup(parts[3]), g_strdup(parts[4]),
                             *parts[2] != '\0' || *parts[4] != '\0'};
    return parts != NULL;
}

void type_field_clear(TypeField *field)
{
    g_free(field->name);
    g_free(field->type);
    g_free(field->value);
}
