#include "checks/tests/logic/source.h"

#include "checks/tests/logic/forms.h"
#include "checks/tests/logic/statement_kind.h"
#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 400, NAME_LIMIT = 100 };

typedef struct {
    LogicSource *source;
    const Outline *outline;
    GHashTable *items; /* where a function's body starts, to its Item */
    bool is_too_deep;
} Reader;

/* Where the walk is. */
typedef struct {
    Function *function;
    GArray *words; /* the function's */
    GTree *locals;
    Statement *statement;
    TSNode owner, parent;
    const char *field;
    bool is_constant, follows_attribute;
    unsigned depth;
} Context;

static void walk(Reader *reader, TSNode node, Context context);

static void statement_free(void *data)
{
    Statement *statement = data;
    g_string_free(statement->text, true);
    g_array_unref(statement->lines);
    g_array_unref(statement->parts);
    g_free(statement);
}

static void function_free(void *data)
{
    Function *function = data;
    g_free(function->name);
    g_ptr_array_unref(function->statements);
    g_free(function->form);
    g_free(function->logic_form);
    g_free(function);
}

void logic_source_free(LogicSource *source)
{
    g_ptr_array_unref(source->functions);
    g_ptr_array_unref(source->outside);
    g_array_unref(source->unread);
    g_clear_pointer(&source->syntax, syntax_free);
    blob_free(source->text);
    g_free(source);
}

static void add_word(const Context *context, Word word)
{
    word.statement = context->statement;
    g_array_append_val(context->words, word);
    if (context->statement != NULL)
        g_string_append_c(
            g_string_append_len(context->statement->text, word.bytes, (gssize)word.size), ' ');
}

/* Brackets and separators say nothing that the tree does not, and either quote will do. */
static void read_leaf(const Reader *reader, TSNode node, const Context *context)
{
    Blob source = node_source(node, reader->source->text);
    bool is_named = ts_node_is_named(node);
    if (source.size == 0 || (source.size == 1 && strchr("(){},;:\n", *source.bytes) && !is_named) ||
        node_is(node, "->") || node_is(node, "else"))
        return;
    size_t quote = source.size > 1 && strchr("'\"", *source.bytes) != NULL;
    Word word = {source.bytes + quote, source.size - 2 * quote};
    if (context->function == NULL) {
        if (is_named || !g_ascii_isalpha(*source.bytes))
            g_ptr_array_add(reader->source->outside, g_strndup(word.bytes, word.size));
        return;
    }
    word.may_be_local =
        node_is(node, "identifier") && !text_equal(context->field, "attribute") &&
        !(node_is(context->parent, "keyword_argument") && text_equal(context->field, "name"));
    word.may_have_holes =
        quote == 0 && (node_is(node, "template_string") || node_is(node, "string"));
    add_word(context, word);
    for (unsigned line = node_first_line(node);
         context->statement != NULL && line <= node_last_line(node); line++)
        g_array_append_val(context->statement->lines, line);
}

static bool is_list(const LogicSource *source, TSNode node)
{
    return node_exists(node) && (syntax_role(source->syntax, node) == ROLE_BLOCK ||
                                 strings_contain(source->dialect->lists, ts_node_type(node)));
}

/* A docstring, or "use strict". */
static bool is_bare_string(const LogicSource *source, TSNode node)
{
    return node_is(node, "expression_statement") &&
           syntax_role(source->syntax, node_first_child(node)) == ROLE_STRING;
}

static bool is_test_item(const Reader *reader, TSNode node)
{
    FOR_EACH(const Item, item, reader->outline->test_only) {
        if (item->whole.start <= ts_node_start_byte(node) &&
            ts_node_end_byte(node) <= item->whole.end)
            return true;
    }
    return false;
}

static bool is_cast(TSNode node)
{
    return node_is(node, "as_expression") || node_is(node, "satisfies_expression") ||
           node_is(node, "non_null_expression");
}

/* Whether its kind tells of more than brackets and types. */
static bool has_own_meaning(const LogicSource *source, TSNode node)
{
    const char *type = ts_node_type(node);
    return !is_list(source, node) && !is_cast(node) && !g_str_has_prefix(type, "parenthesized") &&
           !g_str_has_suffix(type, "_parameter");
}

static bool is_left_out(const Reader *reader, TSNode node, const Context *context)
{
    return (ts_node_is_extra(node) && !ts_node_is_error(node)) ||
           strings_contain(reader->source->dialect->types, ts_node_type(node)) ||
           is_bare_string(reader->source, node) ||
           (is_cast(context->parent) && !ts_node_eq(node, ts_node_child(context->parent, 0))) ||
           (context->function == NULL && is_test_item(reader, node));
}

static bool is_bare_body(const ProbeDialect *dialect, const Context *context)
{
    for (const BareBody *body = dialect->bodies; body != NULL && body->parent != NULL; body++) {
        if (node_is(context->parent, body->parent) &&
            (body->field == NULL || text_equal(body->field, context->field)))
            return true;
    }
    return false;
}

/* False if the node is no statement. */
static bool find_place(const LogicSource *source, TSNode node, const Context *context,
                       ProbePlace *place)
{
    const ProbeDialect *dialect = source->dialect;
    if (context->function == NULL || context->is_constant || !ts_node_is_named(node) ||
        is_list(source, node) || node_is(node, "else_clause") ||
        strings_contain(dialect->not_statements, ts_node_type(node)) ||
        strings_contain(dialect->constants, ts_node_type(node)))
        return false;
    if (is_list(source, context->parent)) {
        /* An attribute may take the statement out of the build, and would move to the probe. */
        *place = context->follows_attribute ? PLACE_NOWHERE : PLACE_BEFORE;
        return context->field == NULL || text_equal(context->field, "body");
    }
    if (is_bare_body(dialect, context)) {
        *place = dialect->probe_body != NULL ? PLACE_BODY : PLACE_EXPRESSION;
        return true;
    }
    *place = PLACE_EXPRESSION;
    return ts_node_eq(context->parent, context->function->node) &&
           text_equal(context->field, "body");
}

static Statement *add_statement(const LogicSource *source, TSNode node, const Context *context,
                                ProbePlace place)
{
    bool is_bound = source->dialect->labels_bind_loops &&
                    node_is(context->parent, "labeled_statement") &&
                    pattern_finds("^(for|while|do)_|switch_|select_", ts_node_type(node));
    Statement *statement = g_new(Statement, 1);
    *statement = (Statement){
        .node = node,
        .owner = context->owner,
        .place = place,
        .probe_at = ts_node_start_byte(is_bound ? context->parent : node),
        .text = g_string_new(NULL),
        .lines = g_array_new(false, false, sizeof(unsigned)),
        .parts = g_array_new(false, false, sizeof(TSNode)),
        .parent = context->statement,
    };
    g_ptr_array_add(context->function->statements, statement);
    return statement;
}

static void end_statement(const LogicSource *source, Statement *statement)
{
    statement->kind = statement_kind_of(source, statement);
    if (statement->parent == NULL)
        return;
    statement->parent->last_child = statement;
    statement->parent->has_busy_child |=
        statement->kind != STATEMENT_IDLE || statement->has_busy_child;
}

static void walk_children(Reader *reader, TSNode node, Context context)
{
    const LogicSource *source = reader->source;
    bool is_function = context.function != NULL && ts_node_eq(node, context.function->node);
    context.parent = node;
    context.depth++;
    context.follows_attribute = false;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    FOR_EACH_CHILD(child, &cursor) {
        context.field = ts_tree_cursor_current_field_name(&cursor);
        if (!(is_function && text_equal(context.field, "name")))
            walk(reader, child, context);
        if (!ts_node_is_extra(child))
            context.follows_attribute = syntax_role(source->syntax, child) == ROLE_ATTRIBUTE;
    }
}

/* "app.get('/orders')", for a function that is handed to a call. */
static char *name_callback(const LogicSource *source, TSNode function)
{
    TSNode call = ts_node_parent(ts_node_parent(function));
    if (!node_exists(call) || syntax_role(source->syntax, call) != ROLE_CALL)
        return g_strdup("anonymous function");
    g_autofree char *callee = node_text(syntax_first(source->syntax, call), source->text);
    g_autofree char *name = regex_capture(REGEX("([\\w$.]+)$"), callee);
    TSNode first = node_first_child(ts_node_parent(function));
    g_autofree char *title = node_text(
        syntax_role(source->syntax, first) == ROLE_STRING ? first : NO_NODE, source->text);
    return g_strdup_printf("%s(%s)", name ?: "function", *title != '\0' ? title : "…");
}

static char *name_function(const LogicSource *source, TSNode node, const Item *item)
{
    bool is_nameless = item == NULL || regex_finds(REGEX("^(module\\.)?exports$"), item->qualified);
    if (is_nameless && node_exists(node_field(node, "name")))
        return node_text(node_field(node, "name"), source->text);
    return item != NULL ? g_strdup(item->qualified) : name_callback(source, node);
}

static const char *find_obstacle(const LogicSource *source, TSNode node, TSNode body)
{
    Blob head = node_source(node, source->text);
    head.size = ts_node_start_byte(body) - ts_node_start_byte(node);
    const char *constant = source->dialect->constant_function;
    if (ts_node_has_error(body))
        return "gate cannot parse it";
    if (constant != NULL && pattern_finds_in_blob(constant, &head))
        return "it may run at compile time";
    return NULL;
}

static void read_function(Reader *reader, TSNode node, TSNode body, const Item *item,
                          const Context *outer)
{
    g_autofree char *name = name_function(reader->source, node, item);
    Function *function = g_new(Function, 1);
    *function = (Function){
        .name = text_clip(g_strdelimit(name, "`\r\n", ' '), NAME_LIMIT),
        .line = item != NULL ? item->line : node_first_line(node),
        .node = node,
        .statements = g_ptr_array_new_with_free_func(statement_free),
        .obstacle = find_obstacle(reader->source, node, body),
    };
    g_ptr_array_add(reader->source->functions, function);
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(Word));
    g_autoptr(GTree) locals = string_map_new(NULL);
    walk_children(reader, node,
                  (Context){function, words, locals, .owner = node, .depth = outer->depth});
    forms_derive(function, words, locals);
}

/* True if the node is a function of its own, and has been read. */
static bool enter_function(Reader *reader, TSNode node, Context *context)
{
    const Syntax *syntax = reader->source->syntax;
    Role role = syntax_role(syntax, node);
    if (role != ROLE_FUNCTION && role != ROLE_METHOD)
        return false;
    TSNode body = node_field(node, "body");
    body = node_exists(body) ? body : syntax_child(syntax, node, ROLE_BLOCK);
    if (!node_exists(body))
        return false;
    const Item *item =
        g_hash_table_lookup(reader->items, GUINT_TO_POINTER(ts_node_start_byte(body)));
    context->owner = node;
    if (item == NULL && context->function != NULL)
        return false;
    read_function(reader, node, body, item, context);
    return true;
}

static void read_inner(Reader *reader, TSNode node, Context context)
{
    const LogicSource *source = reader->source;
    const char *type = ts_node_type(node);
    context.is_constant |= strings_contain(source->dialect->constants, type) && context.function;
    if (context.statement != NULL && !context.is_constant && ts_node_is_named(node))
        g_array_append_val(context.statement->parts, node);
    if (ts_node_child_count(node) == 0 || syntax_role(source->syntax, node) == ROLE_STRING) {
        read_leaf(reader, node, &context);
        return;
    }
    if (context.function != NULL) {
        forms_collect_locals(source->syntax, node, context.locals);
        if (has_own_meaning(source, node))
            add_word(&context, (Word){type, strlen(type)});
    } else if (ts_node_is_error(node)) {
        const Range lines = {node_first_line(node), node_last_line(node)};
        g_array_append_val(source->unread, lines);
    }
    walk_children(reader, node, context);
}

static void walk(Reader *reader, TSNode node, Context context)
{
    reader->is_too_deep |= context.depth > DEPTH_LIMIT;
    if (reader->is_too_deep || is_left_out(reader, node, &context))
        return;
    ProbePlace place;
    bool is_statement = find_place(reader->source, node, &context, &place);
    if (is_statement)
        context.statement = add_statement(reader->source, node, &context, place);
    if (!enter_function(reader, node, &context))
        read_inner(reader, node, context);
    if (!is_statement)
        return;
    /* It shows which statements are inside which. */
    add_word(&context, (Word){"end", strlen("end")});
    end_statement(reader->source, context.statement);
}

LogicSource *logic_source_read(const Language *language, Blob *text, GError **error)
{
    g_autoptr(LogicSource) source = g_new(LogicSource, 1);
    *source = (LogicSource){
        .text = text,
        .dialect = probe_dialect_of(language),
        .functions = g_ptr_array_new_with_free_func(function_free),
        .outside = g_ptr_array_new_with_free_func(g_free),
        .unread = g_array_new(false, false, sizeof(Range)),
    };
    if (!parser_check_size(text, error) ||
        (source->syntax = syntax_parse(language, text, parser_deadline(), error)) == NULL)
        return NULL;
    g_autoptr(Outline) outline = outline_read(language, text);
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    FOR_EACH(Item, item, outline->functions)
        g_hash_table_insert(items, GSIZE_TO_POINTER(item->body.start), item);
    Reader reader = {source, outline, items};
    walk_children(&reader, syntax_root(source->syntax), (Context){0});
    if (reader.is_too_deep) {
        fail(error, GATE_ERROR_LIMIT, "it is nested over %d levels deep", DEPTH_LIMIT);
        return NULL;
    }
    return g_steal_pointer(&source);
}
