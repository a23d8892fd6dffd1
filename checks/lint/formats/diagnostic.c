#include "checks/lint/formats/diagnostic.h"

#include "gate/base/regex.h"

enum { MESSAGE_LIMIT = 400, CODE_LIMIT = 200 };

static void diagnostic_free(void *data)
{
    Diagnostic *diagnostic = data;
    if (diagnostic == NULL)
        return;
    g_free(diagnostic->path);
    g_free(diagnostic->code);
    g_free(diagnostic->message);
    g_clear_pointer(&diagnostic->fix, g_array_unref);
    g_free(diagnostic);
}

DiagnosticList *diagnostic_list_new(void)
{
    return g_ptr_array_new_with_free_func(diagnostic_free);
}

/* Cuts between words: half of a secret would get past the scrubber. */
static char *first_line(const char *text, size_t limit)
{
    size_t length = strcspn(text, "\r\n");
    if (length <= limit)
        return g_strstrip(g_utf8_make_valid(text, (gssize)length));
    const char *space = memrchr(text, ' ', limit);
    g_autofree char *start = g_utf8_make_valid(text, space != NULL ? space - text : 0);
    return g_strconcat(start, " …", NULL);
}

Diagnostic *diagnostic_add(DiagnosticList *list, Severity severity, const char *code,
                           const char *message)
{
    Diagnostic *diagnostic = g_new0(Diagnostic, 1);
    diagnostic->severity = severity;
    diagnostic->code = first_line(code != NULL ? code : "", CODE_LIMIT);
    diagnostic->message = first_line(text_empty(message) ? "(no message)" : message, MESSAGE_LIMIT);
    g_ptr_array_add(list, diagnostic);
    return diagnostic;
}

void diagnostic_place(Diagnostic *diagnostic, const char *path, gint64 line, gint64 column)
{
    text_set(&diagnostic->path, path);
    diagnostic->line = CLAMP(line, 0, G_MAXINT);
    diagnostic->column = CLAMP(column, 0, G_MAXINT);
}

static void replacement_clear(void *replacement)
{
    g_free(((Replacement *)replacement)->text);
}

void diagnostic_replace(Diagnostic *diagnostic, TextUnit unit, TextPosition start, TextPosition end,
                        const char *text)
{
    if (diagnostic->fix == NULL) {
        diagnostic->fix = g_array_new(FALSE, FALSE, sizeof(Replacement));
        g_array_set_clear_func(diagnostic->fix, replacement_clear);
    }
    const Replacement replacement = {unit, start, end, g_strdup(text ?: "")};
    g_array_append_val(diagnostic->fix, replacement);
}

TextPosition text_position_at(gint64 offset)
{
    return (TextPosition){0, MIN(offset, G_MAXINT) + 1};
}

Severity diagnostic_severity(const char *level)
{
    if (strings_contain(STRINGS("info", "information", "notice", "style"), level))
        return LINT_REMARK;
    return text_equal(level, "warning") ? LINT_WARNING : LINT_ERROR;
}

char *diagnostic_describe(const Diagnostic *diagnostic)
{
    const char *separator = text_empty(diagnostic->code) ? "" : ": ";
    return g_strconcat(diagnostic->code, separator, diagnostic->message, NULL);
}

char *diagnostic_stable_message(const Diagnostic *diagnostic)
{
    return regex_replace(REGEX("\\b\\d++\\b"), diagnostic->message, "#");
}
