#include "checks/syntax/flow/branch.h"

#define IFS                                                                                        \
    STRINGS("if_statement", "if_expression", "elif_clause", "else_if_clause", "if", "elsif",       \
            "unless", "if_modifier", "unless_modifier", "conditional_expression",                  \
            "ternary_expression", "conditional")
#define ARMS                                                                                       \
    STRINGS("case_clause", "switch_case", "expression_case", "case_statement", "match_arm",        \
            "switch_block_statement_group", "switch_rule", "switch_section", "when", "when_entry", \
            "switch_expression_arm", "match_conditional_expression", "case_item")

static bool is_else(TSNode node)
{
    return node_is(node, "elif_clause") || node_is(node, "else_clause") || node_is(node, "else") ||
           node_is(node, "elsif");
}

static void read_if(Branch *branch, const Syntax *syntax, TSNode node)
{
    g_autoptr(Nodes) parts = node_children(node);
    TSNode test = node_field(node, "condition");
    bool is_infix = !node_exists(test) && node_is(node, "conditional_expression");
    branch->test = node_exists(test) ? test : nodes_at(parts, is_infix);
    branch->is_negated = g_str_has_prefix(ts_node_type(node), "unless");
    size_t next = 0;
    while (next < parts->len && !ts_node_eq(nodes_at(parts, next++), branch->test))
        continue;
    if (is_infix || g_str_has_suffix(ts_node_type(node), "_modifier"))
        g_array_append_vals(branch->then, parts->data, MIN(parts->len, 1));
    /* The shell has no node for a block. */
    while (next < parts->len && !is_else(nodes_at(parts, next)) &&
           (branch->then->len == 0 || syntax->language == &language_bash))
        g_array_append_vals(branch->then, &g_array_index(parts, TSNode, next++), 1);
    branch->otherwise = nodes_at(parts, next);
    branch->condition = tokens_of(syntax, branch->test);
}

static bool read_shell_list(Branch *branch, const Syntax *syntax, TSNode node)
{
    if (ts_node_child_count(node) != 3)
        return false;
    TSNode then = ts_node_child(node, 2);
    branch->test = ts_node_child(node, 0);
    branch->is_negated = node_is(ts_node_child(node, 1), "||");
    branch->condition = tokens_of(syntax, branch->test);
    g_array_append_val(branch->then, then);
    return true;
}

static TSNode find_subject(Trail trail)
{
    TSNode holder = trail_up(trail, 1);
    const char *type = ts_node_type(holder);
    bool is_body = g_str_has_suffix(type, "block") || g_str_has_suffix(type, "_body") ||
                   text_equal(type, "compound_statement");
    TSNode subject = node_first_child(is_body ? trail_up(trail, 2) : holder);
    return node_exists(subject) && strings_contain(ARMS, ts_node_type(subject)) ? NO_NODE : subject;
}

static void read_arm(Branch *branch, const Syntax *syntax, Trail trail)
{
    branch->is_arm = true;
    branch->test = find_subject(trail);
    branch->condition = tokens_of(syntax, NO_NODE);
    bool in_body = false;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(trail_up(trail, 0));
    FOR_EACH_CHILD(child, &cursor) {
        in_body |= strings_contain(STRINGS(":", "=>", "->", ")", "then"), ts_node_type(child));
        if (!ts_node_is_named(child) || ts_node_is_extra(child))
            continue;
        if (in_body)
            g_array_append_val(branch->then, child);
        else if (branch->condition->len < TOKENS_LIMIT)
            tokens_append(branch->condition, syntax, child, TOKENS_LIMIT);
    }
}

bool branch_read(Branch *branch, const Syntax *syntax, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    const char *type = ts_node_type(node);
    bool is_shell = syntax->language == &language_bash;
    bool is_list = is_shell && text_equal(type, "list");
    bool is_arm = strings_contain(ARMS, type) && !(is_shell && text_equal(type, "case_statement"));
    if (trail.length < 2 || (!is_list && !is_arm && !strings_contain(IFS, type)))
        return false;
    branch->then = node_children(NO_NODE);
    if (is_list)
        return read_shell_list(branch, syntax, node);
    if (is_arm)
        read_arm(branch, syntax, trail);
    else
        read_if(branch, syntax, node);
    return true;
}

void branch_clear(Branch *branch)
{
    g_clear_pointer(&branch->condition, g_array_unref);
    g_clear_pointer(&branch->then, g_array_unref);
}

size_t clause_end(const Tokens *condition, size_t first, Strings joints)
{
    size_t calls = 0;
    for (size_t i = first; i < condition->len; i++) {
        const Token *token = tokens_at(condition, i);
        const Token *previous = tokens_at(condition, i - 1);
        if (token_is(token, STRINGS("(")))
            calls += calls > 0 || (i > first && previous->kind == TOKEN_WORD &&
                                   !token_is(previous, STRINGS("not", "or", "and")));
        else if (token_is(token, STRINGS(")")))
            calls -= calls > 0;
        else if (calls == 0 && token_is(token, joints))
            return i;
    }
    return condition->len;
}
