#include "checks/project/command_line.h"

#include "checks/syntax/parser.h"
#include "gate/base/regex.h"

#define BLANKS " \t\r\n"

/* Deep enough that no `cd ..` leaves it. */
#define START_FOLDER "/1/2/3/4/5/6/7/8"

enum { PARSE_ATTEMPTS = 16 };

/* Where the shell is until a byte of the line. */
typedef struct {
    uint32_t end;
    const char *folder, *previous;
} Subshell;

typedef struct {
    CommandLine *line;
    const char *text;
    GArray *subshells; /* the innermost last */
    uint32_t loop_end; /* commands before this byte may repeat */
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
    FOR_EACH_CHILD(part, &cursor) {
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

static void follow_cd(const Reader *reader, Subshell *shell, const SimpleCommand *command)
{
    const char *program = command_word(command, command->program);
    const char *target = command_word(command, command->program + 1) ?: "~";
    if (!strings_contain(STRINGS("cd", "pushd", "popd"), program))
        return;
    g_autofree char *folder =
        text_equal(program, "popd") || text_equal(target, "-")
            ? g_strdup(shell->previous)
            : g_canonicalize_filename(strpbrk(target, "$`~*?'\"") == NULL ? target : "/",
                                      shell->folder);
    shell->previous = shell->folder;
    shell->folder =
        g_string_chunk_insert_len(reader->line->texts, folder, (gssize)MIN(strlen(folder), KIB));
}

static Subshell *subshell_at(GArray *subshells, TSNode node)
{
    while (g_array_index(subshells, Subshell, subshells->len - 1).end <= ts_node_start_byte(node))
        g_array_set_size(subshells, subshells->len - 1);
    Subshell inner = g_array_index(subshells, Subshell, subshells->len - 1);
    inner.end = ts_node_end_byte(node);
    if (node_is(node, "subshell"))
        g_array_append_val(subshells, inner);
    return &g_array_index(subshells, Subshell, subshells->len - 1);
}

static bool read_command(Trail trail, void *data)
{
    Reader *reader = data;
    TSNode node = trail_up(trail, 0);
    Subshell *shell = subshell_at(reader->subshells, node);
    if (node_is_any(node, STRINGS("for_statement", "c_style_for_statement", "while_statement",
                                  "function_definition")))
        reader->loop_end = MAX(reader->loop_end, ts_node_end_byte(node));
    /* The shell's own statements count as commands without words. */
    if (!node_is_any(node, STRINGS("command", "declaration_command", "unset_command",
                                   "negated_command", "test_command", "variable_assignment")))
        return !node_is_any(node, STRINGS("command_substitution", "process_substitution"));

    SimpleCommand *command = g_new(SimpleCommand, 1);
    *command = (SimpleCommand){g_ptr_array_new_with_free_func(g_free),
                               .start = ts_node_start_byte(node), .end = ts_node_end_byte(node),
                               .may_repeat = ts_node_start_byte(node) < reader->loop_end,
                               .in_other_folder = !text_equal(shell->folder, START_FOLDER)};
    g_ptr_array_add(reader->line->commands, command);
    if (node_is(node, "command") && !ts_node_has_error(node))
        read_words(reader, command, node);
    follow_cd(reader, shell, command);
    return false;
}

/* After a long pipeline, the grammar can take the next line for more arguments. A `;` parts them.
 */
static bool part_joined_lines(Trail trail, void *text)
{
    TSNode node = trail_up(trail, 0);
    if (!node_is_any(node, STRINGS("command", "declaration_command", "unset_command",
                                   "file_redirect", "redirected_statement")))
        return true;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    uint32_t end = ts_node_start_byte(node);
    FOR_EACH_CHILD(part, &cursor) {
        char *gap = (char *)text + end;
        if (ts_node_is_extra(part))
            continue;
        if (regex_finds_in(REGEX("(?<!\\\\)\\n|#"), gap, ts_node_start_byte(part) - end))
            *gap = ';';
        end = ts_node_end_byte(part);
    }
    return true;
}

/* Reads a copy of the same length, without what the grammar and the shell disagree about. */
static bool read_commands(Reader *reader)
{
    g_autofree char *plain =
        regex_replace(REGEX("(?<!\\$)\\{(\\w++)}|\\\\\\r"), reader->text, "%\\1%");
    const Blob blob = blob_of_string("", plain);
    Deadline deadline = parser_deadline();
    for (int attempt = 0; attempt < PARSE_ATTEMPTS; attempt++) {
        g_autofree char *parsed = g_strdup(plain);
        g_autoptr(Syntax) syntax = syntax_parse(&language_bash, &blob, deadline, NULL);
        if (syntax == NULL || !syntax_walk(syntax, part_joined_lines, plain, NULL))
            return false;
        if (text_equal(parsed, plain)) {
            reader->line->has_errors = ts_node_has_error(syntax_root(syntax));
            return syntax_walk(syntax, read_command, reader, NULL);
        }
    }
    return false;
}

static bool is_chain(const CommandLine *line, const char *text)
{
    size_t end = 0;
    FOR_EACH(const SimpleCommand, command, line->commands) {
        const GRegex *gap = end == 0 ? REGEX("^\\s*+\\z") : REGEX("^\\s*+&&\\s*+\\z");
        if (command->program == command->words->len || command->in_other_folder ||
            !regex_finds_in(gap, text + end, command->start - end))
            return false;
        end = command->end;
    }
    return end > 0 && text[end + strspn(text + end, BLANKS)] == '\0';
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
    g_autoptr(GArray) subshells = g_array_new(false, false, sizeof(Subshell));
    g_array_append_vals(subshells, &(Subshell){G_MAXUINT32, START_FOLDER, "/"}, 1);
    if (!read_commands(&(Reader){line, text, subshells})) {
        g_ptr_array_set_size(line->commands, 0);
        line->has_errors = true;
    }
    find_followers(line, text);
    const SimpleCommand *first = list_at(line->commands, 0);
    if (first != NULL && first->program < first->words->len && strspn(text, BLANKS) == first->start)
        line->opening = first;
    line->is_chain = is_chain(line, text);
    line->is_simple = line->is_chain && line->commands->len == 1;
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
