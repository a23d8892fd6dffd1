#include "checks/syntax/shapes.h"

static const Shape no_shape = {"", ROLE_OTHER};
static const Shape lone_value = {"", ROLE_WRAPPER};

static const Shape *find_shape(const Language *language, const char *type)
{
    for (const Shape *shape = language->shapes; shape->type != NULL; shape++) {
        if (strcmp(shape->type, type) == 0)
            return shape;
    }
    return &no_shape;
}

const Shape *syntax_shape(const Syntax *syntax, TSNode node)
{
    if (!node_exists(node) || ts_node_is_error(node))
        return &no_shape;
    const Shape **known = &syntax->shapes[ts_node_symbol(node)];
    if (*known == NULL)
        *known = find_shape(syntax->language, ts_node_type(node));
    return (*known)->may_lack_key && ts_node_named_child_count(node) < 2 ? &lone_value : *known;
}

Role syntax_role(const Syntax *syntax, TSNode node)
{
    return syntax_shape(syntax, node)->role;
}

TSNode syntax_first(const Syntax *syntax, TSNode node)
{
    const Shape *shape = syntax_shape(syntax, node);
    if (shape->construct != NULL)
        return ts_node_child(node, 0);
    if (shape->find_first != NULL)
        return shape->find_first(syntax, node);
    return shape->first != NULL ? node_field(node, shape->first) : node_first_child(node);
}

TSNode syntax_second(const Syntax *syntax, TSNode node)
{
    const Shape *shape = syntax_shape(syntax, node);
    if (shape->second != NULL)
        return node_field(node, shape->second);
    g_autoptr(Nodes) children = node_children(node);
    if (children->len < 2 || shape->construct != NULL)
        return NO_NODE;
    TSNode last = nodes_at(children, children->len - 1);
    bool is_reversed = shape->find_first != NULL || ts_node_eq(last, syntax_first(syntax, node));
    return is_reversed ? nodes_at(children, 0) : last;
}

TSNode syntax_unwrap(const Syntax *syntax, TSNode node)
{
    for (;;) {
        Role role = syntax_role(syntax, node);
        if (role != ROLE_WRAPPER && role != ROLE_SEQUENCE)
            return node;
        node = role == ROLE_WRAPPER ? syntax_first(syntax, node) : syntax_second(syntax, node);
    }
}

bool syntax_is_call(const Syntax *syntax, TSNode node)
{
    const Shape *shape = syntax_shape(syntax, node);
    return shape->role == ROLE_CALL || shape->construct != NULL;
}

/* A macro's arguments are only tokens. Each is told by the one that its value starts from: `b` in
 * `a = &b.c()`, and `B` in `a::B`. */
static Nodes *macro_arguments(TSNode tokens)
{
    Nodes *arguments = node_children(NO_NODE);
    bool wants_token = true;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(tokens);
    FOR_EACH_CHILD(token, &cursor) {
        if (node_is(token, ",")) {
            wants_token = true;
        } else if (!wants_token && (node_is(token, "=") || node_is(token, "::"))) {
            g_array_set_size(arguments, arguments->len - 1);
            wants_token = true;
        } else if (wants_token && ts_node_is_named(token) && !ts_node_is_extra(token)) {
            g_array_append_val(arguments, token);
            wants_token = false;
        }
    }
    return arguments;
}

Nodes *syntax_arguments(const Syntax *syntax, TSNode call)
{
    if (syntax_shape(syntax, call)->construct != NULL)
        return node_children(call);
    /* What follows a template's tag is no list of arguments: the tag escapes it. */
    TSNode list = syntax_second(syntax, call);
    if (node_is(list, "token_tree"))
        return macro_arguments(list);
    return node_children(syntax_role(syntax, list) == ROLE_STRING ? NO_NODE : list);
}

TSNode syntax_receiver(const Syntax *syntax, TSNode call)
{
    const char *field = syntax_shape(syntax, call)->receiver;
    if (field != NULL)
        return node_field(call, field);
    TSNode callee = syntax_unwrap(syntax, syntax_first(syntax, call));
    return syntax_role(syntax, callee) == ROLE_MEMBER ? syntax_first(syntax, callee) : NO_NODE;
}

TSNode syntax_method(const Syntax *syntax, TSNode call)
{
    TSNode callee = syntax_unwrap(syntax, syntax_first(syntax, call));
    if (syntax_role(syntax, callee) != ROLE_MEMBER)
        return callee;
    return syntax_unwrap(syntax, syntax_second(syntax, callee));
}

bool syntax_spells(const Syntax *syntax, TSNode node, Strings words)
{
    Blob source = node_source(node, syntax->text);
    FOR_EACH_STRING(word, words) {
        if (strlen(word) == source.size && memcmp(word, source.bytes, source.size) == 0)
            return true;
    }
    return false;
}

TSNode syntax_declared_name(const Syntax *syntax, TSNode node)
{
    while (node_exists(node) && syntax_role(syntax, node) != ROLE_NAME &&
           syntax_role(syntax, node) != ROLE_ENTRIES) {
        TSNode inner =
            syntax_role(syntax, node) == ROLE_WRAPPER ? syntax_first(syntax, node) : NO_NODE;
        FOR_EACH_STRING(field, STRINGS("name", "pattern", "declarator"))
            inner = node_exists(inner) ? inner : node_field(node, field);
        node = node_exists(inner) ? inner : node_first_child(node);
    }
    return node;
}

TSNode syntax_child(const Syntax *syntax, TSNode node, Role role)
{
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children) {
        if (syntax_role(syntax, child) == role)
            return child;
    }
    return NO_NODE;
}
