#include "checks/project/command_line.h"

#include "checks/syntax/parser.h"
#include "gate/base/regex.h"

#define BLANKS " \t\r\n"

typedef struct {
    CommandLine *line;
    const char *text;
    uint32_t loop_end; /* commands before this byte may repeat */
    bool changed_folder;
} Reader;

static void simple_command_free(void *data)
{
    g_ptr_array_unref(((SimpleCommand *)data)->words);
    g_free(data);
}

void command_line_free(CommandLine *line)
{
    g_ptr_array_unref(line->commands);
    g_string_chunk_free(line->texts);
    g_free(line);
}

static bool node_is_any(TSNode node, Strings types)
{
    return strings_contain(types, ts_node_type(node));
}

/* The grammar parts some words, such as `a$`, where the shell does not. */
static void add_word(SimpleCommand *command, TSNode node)
{
    ShellWord *word = list_at(command->words, command->words->len - 1);
    if (word == NULL || word->end != ts_node_start_byte(node)) {
        word = g_new(ShellWord, 1);
        word->start = ts_node_start_byte(node);
        g_ptr_array_add(command->words, word);
    }
    word->end = ts_node_end_byte(node);
    if (node_is(node, "variable_assignment"))
        command->program = command->words->len;
}

static void read_words(const Reader *reader, SimpleCommand *command, TSNode node)
{
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode part = ts_tree_cursor_current_node(&cursor);
        if (!node_is_any(part, STRINGS("file_redirect", "herestring_redirect", "comment")))
            add_word(command, part);
        else if (command->words->len > command->program)
            break;
    }
    FOR_EACH(ShellWord, word, command->words) {
        word->text = g_string_chunk_insert_len(reader->line->texts, reader->text + word->start,
                                               (gssize)(word->end - word->start));
        command->end = word->end;
    }
}

static bool visit(Trail trail, void *data)
{
    Reader *reader = data;
    TSNode node = trail_up(trail, 0);
    if (node_is_any(node, STRINGS("for_statement", "c_style_for_statement", "while_statement",
                                  "function_definition")))
        reader->loop_end = MAX(reader->loop_end, ts_node_end_byte(node));
    /* The shell's own statements count as commands without words. */
    if (!node_is_any(node, STRINGS("command", "declaration_command", "unset_command",
                                   "test_command", "variable_assignment")))
        return !node_is_any(node, STRINGS("command_substitution", "process_substitution"));

    SimpleCommand *command = g_new(SimpleCommand, 1);
    *command = (SimpleCommand){g_ptr_array_new_with_free_func(g_free),
                               .start = ts_node_start_byte(node), .end = ts_node_end_byte(node),
                               .may_repeat = ts_node_start_byte(node) < reader->loop_end,
                               .follows_cd = reader->changed_folder};
    g_ptr_array_add(reader->line->commands, command);
    if (node_is(node, "command") && !ts_node_has_error(node))
        read_words(reader, command, node);
    reader->changed_folder |=
        strings_contain(STRINGS("cd", "pushd"), command_word(command, command->program));
    return false;
}

static void find_followers(const CommandLine *line, const char *text)
{
    for (size_t i = line->commands->len; i-- > 1;) {
        SimpleCommand *command = line->commands->pdata[i - 1];
        const SimpleCommand *next = line->commands->pdata[i];
        command->is_followed =
            next->is_followed || regex_finds_in(REGEX("\\|\\s*+(*SKIP)(*FAIL)|&&|;|(?<!\\\\)\\n"),
                                                text + command->end, next->start - command->end);
    }
}

CommandLine *command_line_parse(const char *text)
{
    CommandLine *line = g_new(CommandLine, 1);
    *line = (CommandLine){g_ptr_array_new_with_free_func(simple_command_free),
                          .texts = g_string_chunk_new(KIB)};
    /* To the grammar, a brace may open a group. */
    g_autofree char *masked = regex_replace(REGEX("(?<!\\$)\\{(\\w++)}"), text, "%\\1%");
    const Blob blob = blob_of_string("", masked);
    g_autoptr(Syntax) syntax = syntax_parse(&language_bash, &blob, parser_deadline(), NULL);
    if (syntax == NULL || !syntax_walk(syntax, visit, &(Reader){line, text}, NULL))
        g_ptr_array_set_size(line->commands, 0);
    find_followers(line, text);
    const SimpleCommand *first = list_at(line->commands, 0);
    if (first != NULL && first->program < first->words->len && strspn(text, BLANKS) == first->start)
        line->opening = first;
    line->is_simple =
        line->opening != NULL && text[first->end + strspn(text + first->end, BLANKS)] == '\0';
    return line;
}

char *command_line_program(const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    if (line->opening != NULL)
        return g_strdup(command_word(line->opening, line->opening->program));
    return regex_capture(REGEX("^\\s*+(?:\\w+=\\S*\\s+)*+([^\\s;&|<>()]+)"), text);
}

char *shell_unquote(const char *word)
{
    return g_shell_unquote(word, NULL) ?: g_strdup(word);
}
