/* Functions that are meant to judge something, and accept everything. */
#include "checks/risky/conditions/conditions.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

enum { BODY_BYTES_LIMIT = 2000 };

/* The body of the function that a definition defines, or that an operand is. */
static TSNode body_of(const Site *site, TSNode operand)
{
    TSNode node = site->kind == ON_DEFINITION ? site->node : name_follow(site->syntax, operand);
    Role role = syntax_role(site->syntax, node);
    bool is_function = role == ROLE_FUNCTION || role == ROLE_METHOD;
    TSNode body = is_function ? syntax_second(site->syntax, node) : NO_NODE;
    if (node_is(node, "anonymous_method_expression"))
        body = syntax_child(site->syntax, node, ROLE_BLOCK);
    if (node_is(body, "arrow_expression_clause"))
        body = node_first_child(body);
    return node_source(body, site->syntax->text).size <= BODY_BYTES_LIMIT ? body : NO_NODE;
}

static bool is_true(const Syntax *syntax, TSNode expression)
{
    expression = syntax_unwrap(syntax, expression);
    if (syntax_spells(syntax, node_field(expression, "operator"), STRINGS("or", "||")))
        return is_true(syntax, syntax_first(syntax, expression)) ||
               is_true(syntax, syntax_second(syntax, expression));
    return syntax_spells(syntax, expression, STRINGS("true", "True", "1"));
}

static bool can_refuse(const Syntax *syntax, TSNode node)
{
    if (syntax_role(syntax, node) == ROLE_RETURN)
        return !is_true(syntax, node_first_child(node));
    if (pattern_finds("^(raise|throw|assert)_statement$", ts_node_type(node)))
        return true;
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children) {
        if (can_refuse(syntax, child))
            return true;
    }
    return false;
}

static TSNode last_statement(const Syntax *syntax, TSNode node)
{
    while (syntax_role(syntax, node) == ROLE_BLOCK) {
        g_autoptr(Nodes) statements = node_children(node);
        node = statements->len > 0 ? nodes_at(statements, statements->len - 1) : NO_NODE;
    }
    return node;
}

bool returns_true(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    const Syntax *syntax = site->syntax;
    TSNode body = body_of(site, operand);
    if (syntax_role(syntax, body) != ROLE_BLOCK)
        return is_true(syntax, body);
    /* Ruby and Rust return their last expression. */
    TSNode last = last_statement(syntax, body);
    return (syntax_role(syntax, last) == ROLE_RETURN || is_true(syntax, last)) &&
           !can_refuse(syntax, body);
}

bool is_empty_function(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    const Syntax *syntax = site->syntax;
    TSNode body = body_of(site, operand);
    TSNode result = syntax_role(syntax, body) == ROLE_BLOCK ? node_first_child(body) : body;
    if (syntax_role(syntax, result) == ROLE_RETURN)
        result = node_first_child(result);
    return node_exists(body) && syntax_spells(syntax, result, STRINGS("", "undefined", "null"));
}
