#include "gate/render/escape.h"

#include <stdio.h>

#include "gate/base/regex.h"

static bool is_invisible(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

/* Whether a CI runner would take a command to start here: `::` first in a line, `##[` anywhere. */
static bool starts_runner_command(const char *at, bool line_is_blank)
{
    return (line_is_blank && g_str_has_prefix(at, "::")) || g_str_has_prefix(at, "##[") ||
           g_str_has_prefix(at, "##vso[");
}

void terminal_append_text(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
    bool line_is_blank = true;
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t' || character == '\n')
            g_string_append(out, character == '\t' ? "    " : " ");
        else if (is_invisible(character))
            g_string_append_printf(out, character <= 0xFF ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
        if (starts_runner_command(at, line_is_blank))
            g_string_append_c(out, ' ');
        line_is_blank &= g_unichar_isspace(character);
    }
}

void terminal_append_lines(GString *out, const char *text, const char *indent)
{
    const Blob blob = blob_of_string(NULL, text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *content = g_strndup(line.start, line.length);
        g_string_append(out, indent);
        terminal_append_text(out, content);
        g_string_append_c(out, '\n');
    }
}

void terminal_say(const char *format, ...)
{
    g_autofree char *message = FORMATTED(format);
    static const char name[] = "gate: ";
    g_autoptr(GString) out = g_string_new(NULL);
    terminal_append_lines(out, message, "      ");
    g_string_overwrite(out, 0, name);
    fputs(out->str, stderr);
}

/* A run of backticks longer than any in `text`, and at least `least` long. */
static char *fence_for(const char *text, size_t least)
{
    for (const char *at = text; (at = strchr(at, '`')) != NULL; at += strspn(at, "`"))
        least = MAX(least, strspn(at, "`") + 1);
    return g_strnfill(least, '`');
}

void markdown_append_code(GString *out, const char *text)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    terminal_append_text(clean, text);
    if (clean->len == 0)
        return;
    /* Two spans that touch would read as one with other delimiters. */
    if (out->len > 0 && out->str[out->len - 1] == '`')
        g_string_append_c(out, ' ');
    g_autofree char *fence = fence_for(clean->str, 1);
    const char *padding = strlen(fence) > 1 ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, clean->str, padding, fence);
}

/* Letters and digits joined by single marks, unless a forge would link them. */
static bool is_inert(const char *word)
{
    const GRegex *plain =
        REGEX("^[A-Za-z0-9\\x80-\\xff]++(?:[-.,'/][A-Za-z0-9\\x80-\\xff]++)*+\\z");
    const GRegex *linked = REGEX("(?i:www\\.|\\bGH-\\d)|\\b[0-9a-f]{7,}\\b");
    return regex_finds(plain, word) && !regex_finds(linked, word);
}

static void append_word(GString *out, const char *word, size_t length)
{
    size_t start = MIN(strspn(word, "(\"'"), length);
    size_t end = length;
    while (end > start && strchr(".,;:!?)\"'%", word[end - 1]) != NULL)
        end--;
    /* As in `run()`. */
    if (end < length && word[end] == ')' && memchr(word + start, '(', end - start) != NULL)
        end++;
    g_autofree char *core = g_strndup(word + start, end - start);
    g_string_append_len(out, word, (gssize)start);
    if (is_inert(core))
        g_string_append(out, core);
    else
        markdown_append_code(out, core);
    g_string_append_len(out, word + end, (gssize)(length - end));
}

void markdown_append_prose(GString *out, const char *text)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    terminal_append_text(clean, text);
    for (const char *at = g_strstrip(clean->str); *at != '\0';) {
        const char *closing = *at == '`' ? strchr(at + 1, '`') : NULL;
        size_t length = 1;
        if (closing != NULL) {
            g_autofree char *code = g_strndup(at + 1, (size_t)(closing - at - 1));
            markdown_append_code(out, code);
            length = (size_t)(closing - at) + 1;
        } else if (*at == ' ') {
            g_string_append_c(out, ' ');
        } else {
            length += strcspn(at + 1, " `");
            append_word(out, at, length);
        }
        at += length;
    }
}

/* Renderers disagree on how a bar is escaped within a span, so a look-alike stands in. */
static char *without_bars(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit(text != NULL ? text : "", "|", -1);
    return g_strjoinv("¦", pieces);
}

void markdown_append_cell(GString *out, const char *text)
{
    g_autofree char *barless = without_bars(text);
    markdown_append_prose(out, barless);
}

void markdown_append_cell_code(GString *out, const char *text)
{
    g_autofree char *barless = without_bars(text);
    markdown_append_code(out, barless);
}

void markdown_append_block(GString *out, const char *text, const char *language, const char *indent)
{
    g_autofree char *fence = fence_for(text, 3);
    g_string_append_printf(out, "%s%s%s\n", indent, fence, language);
    terminal_append_lines(out, text, indent);
    g_string_append_printf(out, "%s%s\n", indent, fence);
}
