/* Functions that are meant to judge something, and accept everything. */
#include "checks/risky/code/conditions.h"
#include "checks/risky/code/names.h"
#include "gate/base/regex.h"

enum { BODY_BYTES_LIMIT = 2000 };

/* The body of the function that a definition defines, or that an operand is. */
static TSNode body_of(const Site *site, TSNode operand)
{
    TSNode node = site->kind == ON_DEFINITION ? site->node : name_follow(site->program, operand);
    Role role = program_role(site->program, node);
    bool is_function = role == ROLE_FUNCTION || role == ROLE_METHOD;
    TSNode body = is_function ? program_second(site->program, node) : NO_NODE;
    return node_source(body, site->program->text).size <= BODY_BYTES_LIMIT ? body : NO_NODE;
}

static bool is_true(const Program *program, TSNode expression)
{
    expression = program_unwrap(program, expression);
    if (program_spells(program, node_field(expression, "operator"), STRINGS("or", "||")))
        return is_true(program, program_first(program, expression)) ||
               is_true(program, program_second(program, expression));
    return program_spells(program, expression, STRINGS("true", "True", "1"));
}

static bool can_refuse(const Program *program, TSNode node)
{
    if (program_role(program, node) == ROLE_RETURN)
        return !is_true(program, node_first_child(node));
    if (pattern_finds("^(raise|throw|assert)_statement$", ts_node_type(node)))
        return true;
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children) {
        if (can_refuse(program, child))
            return true;
    }
    return false;
}

static TSNode last_statement(const Program *program, TSNode node)
{
    while (program_role(program, node) == ROLE_BLOCK) {
        g_autoptr(Nodes) statements = node_children(node);
        node = statements->len > 0 ? nodes_at(statements, statements->len - 1) : NO_NODE;
    }
    return node;
}

bool returns_true(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    const Program *program = site->program;
    TSNode body = body_of(site, operand);
    if (program_role(program, body) != ROLE_BLOCK)
        return is_true(program, body);
    return program_role(program, last_statement(program, body)) == ROLE_RETURN &&
           !can_refuse(program, body);
}

bool is_empty_function(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    const Program *program = site->program;
    TSNode body = body_of(site, operand);
    TSNode result = program_role(program, body) == ROLE_BLOCK ? node_first_child(body) : body;
    if (program_role(program, result) == ROLE_RETURN)
        result = node_first_child(result);
    return node_exists(body) && program_spells(program, result, STRINGS("", "undefined", "null"));
}
