#include "checks/project/make/statements.h"

#include "gate/base/regex.h"

#define MODIFIERS "(?:(?:export|override|private)[ \\t]++)*+"

typedef struct {
    const Blob *text;
    const char *path;
    Line line;
    unsigned first_line; /* of the lines that backslashes have joined */
    GPtrArray *statements, *conditions;
    MakeStatement *rule; /* whose recipe is being read */
} Parser;

void make_statement_free(MakeStatement *statement)
{
    g_free(statement->text);
    g_free(statement->names);
    g_ptr_array_unref(statement->recipe);
    g_free(statement);
}

const char *make_skip_reference(const char *dollar)
{
    const char *at = dollar + 1;
    if (*at != '(' && *at != '{')
        return at + (*at != '\0');
    char open = *at++;
    for (size_t depth = 1; depth > 0 && *at != '\0'; at++)
        depth += (*at == open) - (*at == (open == '(' ? ')' : '}'));
    return at;
}

/* The first of `signs` that is outside references and not escaped, or the end. */
static const char *find_sign(const char *text, const char *signs)
{
    while (*text != '\0' && strchr(signs, *text) == NULL)
        text = *text == '$' ? make_skip_reference(text) : text + 1 + (*text == '\\' && text[1]);
    return text;
}

static char *next_joined_line(Parser *parser)
{
    if (!text_next_line(parser->text, &parser->line))
        return NULL;
    parser->first_line = parser->line.number;
    GString *joined = g_string_new_len(parser->line.start, (gssize)parser->line.length);
    while (joined->len > 0 && joined->str[joined->len - 1] == '\\' &&
           text_next_line(parser->text, &parser->line)) {
        joined->str[joined->len - 1] = ' ';
        g_string_append_len(joined, parser->line.start, (gssize)parser->line.length);
    }
    return g_string_free(joined, false);
}

static MakeStatement *add(Parser *parser, MakeKind kind, const char *text, size_t value_start)
{
    MakeStatement *statement = g_new(MakeStatement, 1);
    *statement = (MakeStatement){kind,
                                 parser->path,
                                 parser->first_line,
                                 g_strdup(text),
                                 g_strdup(""),
                                 .depth = parser->conditions->len,
                                 list_at(parser->conditions, parser->conditions->len - 1),
                                 g_ptr_array_new()};
    statement->value = statement->text + value_start;
    g_ptr_array_add(parser->statements, statement);
    if (kind == MAKE_RECIPE)
        g_ptr_array_add(parser->rule->recipe, statement);
    else if (kind != MAKE_CONDITION)
        parser->rule = kind == MAKE_RULE ? statement : NULL;
    return statement;
}

static bool read_condition(Parser *parser, const char *text)
{
    g_autofree char *word = regex_capture(REGEX("^(ifn?eq|ifn?def|else|endif)(?![^\\s(])"), text);
    if (word == NULL)
        return false;
    MakeStatement *branch =
        !text_equal(word, "endif") ? add(parser, MAKE_CONDITION, text, strlen(word)) : NULL;
    if (word[0] == 'e' && parser->conditions->len > 0)
        g_ptr_array_set_size(parser->conditions, (int)parser->conditions->len - 1);
    if (branch != NULL)
        g_ptr_array_add(parser->conditions, branch);
    return true;
}

static bool read_definition(Parser *parser, const char *text)
{
    g_autofree char *name =
        regex_capture(REGEX("^" MODIFIERS "define[ \\t]++([^\\s:+?=]++)"), text);
    if (name == NULL)
        return false;
    g_autoptr(GString) whole = g_string_new(text);
    for (size_t depth = 1; depth > 0 && text_next_line(parser->text, &parser->line);) {
        const Line *line = &parser->line;
        depth += regex_finds_in(REGEX("^ *+define\\s"), line->start, line->length);
        depth -= regex_finds_in(REGEX("^ *+endef\\b"), line->start, line->length);
        if (depth > 0)
            g_string_append_printf(whole, "\n%.*s", (int)line->length, line->start);
    }
    text_set(&add(parser, MAKE_VARIABLE, whole->str, strlen(text))->names, name);
    return true;
}

/* What follows a rule's `;` is for the shell, so `whole` still has what looks like a comment. */
static void read_rule(Parser *parser, char *text, size_t colon, const char *whole)
{
    size_t end = find_sign(text + colon, ";") - text;
    bool has_recipe = text[end] == ';';
    text[end] = '\0';
    MakeStatement *rule = add(parser, MAKE_RULE, text, colon + strspn(text + colon, ":"));
    text_setf(&rule->names, "%.*s", (int)colon, text);
    if (has_recipe)
        add(parser, MAKE_RECIPE, whole + end + 1, 0);
}

static void read_statement(Parser *parser, const char *whole)
{
    g_autofree char *text = g_strchomp(g_strndup(whole, find_sign(whole, "#") - whole));
    if (text_empty(text) || read_condition(parser, text) || read_definition(parser, text))
        return;
    const char *sign = find_sign(text, ":=");
    const char *equals = sign + strspn(sign, ":");
    if (*equals == '=') {
        g_autofree char *name = regex_capture(REGEX("^" MODIFIERS "([^\\s:+?!=]*+)"), text);
        text_set(&add(parser, MAKE_VARIABLE, text, equals + 1 - text)->names, name);
    } else if (regex_finds(REGEX("^[-s]?include\\s"), text)) {
        add(parser, MAKE_INCLUDE, text, strcspn(text, " \t"));
    } else if (*sign == ':') {
        read_rule(parser, text, sign - text, whole);
    } else {
        add(parser, MAKE_OTHER, text, 0);
    }
}

GPtrArray *make_statements_parse(const Blob *text, const char *path)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    Parser parser = {text, path, .statements = g_ptr_array_new(), conditions};
    for (char *line; (line = next_joined_line(&parser)) != NULL; g_free(line)) {
        if (line[0] != '\t' || parser.rule == NULL)
            read_statement(&parser, g_strchug(line));
        else if (!regex_finds(REGEX("^[\\s@]*+(#[^$]*+)?$"), line))
            add(&parser, MAKE_RECIPE, g_strstrip(line), 0);
    }
    return parser.statements;
}
