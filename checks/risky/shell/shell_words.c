#include "checks/risky/shell/shell_words.h"

#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 16, PIECE_LIMIT = 1024 };

static bool prints_download(TSNode statement, const Blob *script, unsigned depth);

static void append_literal(GString *line, const char *start, const char *end)
{
    for (const char *at = start; at < MIN(end, start + PIECE_LIMIT); at++) {
        if (g_ascii_isspace(*at))
            g_string_append(line, SHELL_SPACE);
        else if (!g_ascii_iscntrl(*at) && strchr("\"'\\", *at) == NULL)
            g_string_append_c(line, *at);
    }
}

static void append_word(GString *line, TSNode word, const Blob *script, unsigned depth)
{
    Blob source = node_source(word, script);
    if (node_is(word, "simple_expansion") || node_is(word, "expansion") || depth > DEPTH_LIMIT) {
        g_string_append(line, pattern_finds_in("^\\$\\{?[$?#!]\\}?$", source.bytes, source.size)
                                  ? "0"
                                  : SHELL_VARIABLE);
        return;
    }
    if (node_is(word, "command_substitution") || node_is(word, "process_substitution")) {
        bool downloads = prints_download(node_first_child(word), script, depth + 1);
        g_string_append(line, downloads ? SHELL_DOWNLOAD : SHELL_OUTPUT);
        return;
    }
    const char *at = source.bytes;
    g_autoptr(Nodes) parts = node_children(word);
    FOR_EACH_TS_NODE(part, parts) {
        Blob inner = node_source(part, script);
        append_literal(line, at, inner.bytes);
        append_word(line, part, script, depth + 1);
        at = inner.bytes + inner.size;
    }
    append_literal(line, at, source.bytes + source.size);
}

char *shell_word(TSNode word, const Blob *script)
{
    GString *line = g_string_new("");
    append_word(line, word, script, 0);
    return g_string_free(line, FALSE);
}

static char *command_words(TSNode command, const Blob *script, unsigned depth)
{
    g_autoptr(GString) line = g_string_new("");
    g_autoptr(Nodes) words = node_children(command);
    FOR_EACH_TS_NODE(word, words) {
        g_string_append(line, line->len > 0 ? " " : "");
        append_word(line, word, script, depth);
    }
    const GRegex *wrappers = REGEX("^((\\w+=\\S*|(\\S*/)?(sudo|doas|env|command|exec|time|nohup)"
                                   "( -[ug] \\S+| -\\S+){0,8}) ){0,16}+(\\S*/)?");
    return regex_remove(wrappers, line->str);
}

char *shell_words(TSNode command, const Blob *script)
{
    return command_words(command, script, 0);
}

static bool prints_download(TSNode statement, const Blob *script, unsigned depth)
{
    if (depth > DEPTH_LIMIT)
        return false;
    if (node_is(statement, "command")) {
        g_autofree char *words = command_words(statement, script, depth + 1);
        return pattern_finds("^(curl|wget) ", words);
    }
    g_autoptr(Nodes) parts = node_children(statement);
    /* The grammar can put all of `a && curl 2>&1` before a pipe, though only curl writes to it. */
    for (size_t i = node_is(statement, "list") ? parts->len - 1 : 0; i < parts->len; i++) {
        if (prints_download(nodes_at(parts, i), script, depth + 1))
            return true;
    }
    return false;
}

bool shell_prints_download(TSNode statement, const Blob *script)
{
    return prints_download(statement, script, 0);
}
