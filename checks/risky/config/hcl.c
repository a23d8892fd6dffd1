#include "checks/risky/config/hcl.h"

#include "checks/risky/config/hcl_tokens.h"

typedef struct {
    Lexer lexer;
    Token token;
    YamlFile *file;
    unsigned depth;
    bool *too_deep;
} Parser;

static YamlNode *read_expression(Parser *parser);

static void next(Parser *parser)
{
    parser->token = lexer_next(&parser->lexer);
}

static bool at_sign(const Parser *parser, const char *signs)
{
    return token_is_sign(&parser->token, signs);
}

static bool at_end(const Parser *parser)
{
    return parser->token.kind == TOKEN_END || *parser->too_deep;
}

static void skip_newlines(Parser *parser)
{
    while (parser->token.kind == TOKEN_NEWLINE)
        next(parser);
}

static void node_free(void *data)
{
    YamlNode *node = data;
    g_clear_pointer(&node->keys, g_ptr_array_unref);
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node);
}

static YamlNode *node_new(Parser *parser, YamlKind kind)
{
    YamlNode *node = g_new(YamlNode, 1);
    *node = (YamlNode){
        .kind = kind,
        .line = parser->token.line,
        .text = "",
        .keys = kind == YAML_MAP ? g_ptr_array_new() : NULL,
        .items = kind != YAML_SCALAR ? g_ptr_array_new() : NULL,
    };
    g_ptr_array_add(parser->file->nodes, node);
    return node;
}

static YamlNode *read_scalar(Parser *parser)
{
    YamlNode *node = node_new(parser, YAML_SCALAR);
    node->text = g_string_chunk_insert_len(parser->file->texts, parser->token.start,
                                           (gssize)parser->token.length);
    next(parser);
    return node;
}

static bool at_text(const Parser *parser)
{
    return parser->token.kind == TOKEN_WORD || parser->token.kind == TOKEN_STRING;
}

static void read_entry(Parser *parser, YamlNode *map)
{
    YamlNode *key = read_scalar(parser);
    const char *label = NULL;
    while (at_text(parser)) {
        const char *text = read_scalar(parser)->text;
        label = label != NULL ? label : text;
    }
    skip_newlines(parser);
    if (at_sign(parser, "=:")) {
        next(parser);
        skip_newlines(parser);
    } else if (!at_sign(parser, "{")) {
        return;
    }
    YamlNode *value = read_expression(parser);
    value->tag = label;
    g_ptr_array_add(map->keys, key);
    g_ptr_array_add(map->items, value);
}

/* Reads one item of a map or list. What stands in a map without a key is kept under an empty one.
 */
static void read_item(Parser *parser, YamlNode *parent)
{
    if (parser->token.kind == TOKEN_NEWLINE || at_sign(parser, ",")) {
        next(parser);
    } else if (parent->kind == YAML_MAP && at_text(parser)) {
        read_entry(parser, parent);
    } else {
        if (parent->kind == YAML_MAP)
            g_ptr_array_add(parent->keys, node_new(parser, YAML_SCALAR));
        g_ptr_array_add(parent->items, read_expression(parser));
    }
}

static YamlNode *read_brackets(Parser *parser)
{
    YamlNode *node = node_new(parser, at_sign(parser, "{") ? YAML_MAP : YAML_LIST);
    if (++parser->depth > YAML_DEPTH_LIMIT)
        *parser->too_deep = true;
    next(parser);
    while (!at_end(parser) && !at_sign(parser, "}])"))
        read_item(parser, node);
    next(parser);
    parser->depth--;
    return node;
}

/* Reads to the end of the text, over any closing bracket that nothing opened. */
static YamlNode *read_body(Parser *parser)
{
    YamlNode *body = node_new(parser, YAML_MAP);
    for (next(parser); !at_end(parser);) {
        if (at_sign(parser, "}])"))
            next(parser);
        else
            read_item(parser, body);
    }
    return body;
}

static YamlNode *read_heredoc(Parser *parser)
{
    const Token *text = &parser->token;
    Parser inner = *parser;
    inner.lexer = (Lexer){text->start, text->start + text->length, text->line};
    next(&inner);
    skip_newlines(&inner);
    if (!at_sign(&inner, "{"))
        return read_scalar(parser);
    next(parser);
    return read_brackets(&inner);
}

static YamlNode *read_term(Parser *parser)
{
    if (parser->token.kind == TOKEN_HEREDOC)
        return read_heredoc(parser);
    return at_sign(parser, "{[(") ? read_brackets(parser) : read_scalar(parser);
}

static bool ends_expression(const Parser *parser)
{
    return at_end(parser) || parser->token.kind == TOKEN_NEWLINE || at_sign(parser, ",}])");
}

/* An expression of several terms, such as a call or a condition, is the list of them. */
static YamlNode *read_expression(Parser *parser)
{
    if (ends_expression(parser))
        return node_new(parser, YAML_SCALAR);
    YamlNode *first = read_term(parser);
    if (ends_expression(parser))
        return first;
    YamlNode *terms = node_new(parser, YAML_LIST);
    terms->line = first->line;
    g_ptr_array_add(terms->items, first);
    while (!ends_expression(parser))
        g_ptr_array_add(terms->items, read_term(parser));
    return terms;
}

YamlFile *hcl_parse(const Blob *text, GError **error)
{
    g_autoptr(YamlFile) file = g_new(YamlFile, 1);
    *file = (YamlFile){g_ptr_array_new(), g_ptr_array_new_with_free_func(node_free),
                       g_string_chunk_new(4 * KIB)};
    bool too_deep = false;
    Parser parser = {
        {text->bytes, text->bytes + text->size, 1}, .file = file, .too_deep = &too_deep};
    g_ptr_array_add(file->documents, read_body(&parser));
    if (too_deep) {
        fail(error, GATE_ERROR_LIMIT, "it is nested more than %d levels deep", YAML_DEPTH_LIMIT);
        return NULL;
    }
    return g_steal_pointer(&file);
}
