#include "checks/risky/conditions/site.h"

#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

enum { CLIMB_LIMIT = 64, OPTIONS_DEPTH_LIMIT = 2 };

/* A member's or a key's spelling refers to nothing, and a variable is judged where it is set. */
static bool is_reference(const Syntax *syntax, Trail trail)
{
    TSNode name = trail_up(trail, 0);
    TSNode parent = trail_up(trail, 1);
    Role role = syntax_role(syntax, parent);
    if (role == ROLE_MEMBER && !ts_node_eq(syntax_first(syntax, parent), name))
        return false;
    if ((role == ROLE_PAIR || role == ROLE_ASSIGNMENT) &&
        ts_node_eq(syntax_first(syntax, parent), name))
        return false;
    if (role == ROLE_ENTRIES)
        return false;
    Bindings bindings = scopes_lookup(syntax, name);
    return bindings.count == 0 || bindings.items[0].import != NULL;
}

bool site_at(Site *site, const Syntax *syntax, Trail trail)
{
    *site = (Site){.syntax = syntax, .trail = trail, .node = trail_up(trail, 0)};
    switch (syntax_is_call(syntax, site->node) ? ROLE_CALL : syntax_role(syntax, site->node)) {
    case ROLE_CALL:
        site->kind = ON_CALL;
        return true;
    case ROLE_ASSIGNMENT:
    case ROLE_PAIR:
        site->kind = ON_SETTING;
        return true;
    case ROLE_FUNCTION:
    case ROLE_METHOD:
        site->kind = ON_DEFINITION;
        return true;
    case ROLE_NAME:
    case ROLE_MEMBER:
    case ROLE_INDEX:
        site->kind = ON_REFERENCE;
        return true;
    default:
        return false;
    }
}

/* A variable, key or function that is being defined is a member of nothing that has a name. */
static char *name_of_target(const Syntax *syntax, TSNode target)
{
    Role role = syntax_role(syntax, syntax_unwrap(syntax, target));
    if (role == ROLE_MEMBER || role == ROLE_INDEX || role == ROLE_CALL)
        return name_of(syntax, target);
    g_autofree char *key = name_of_key(syntax, target);
    return g_strconcat(NAME_UNKNOWN ".", key, NULL);
}

char *site_name(const Site *site)
{
    const Syntax *syntax = site->syntax;
    if (site->kind == ON_CALL)
        return name_of_callee(syntax, site->node);
    if (site->kind != ON_REFERENCE)
        return name_of_target(syntax, syntax_first(syntax, site->node));
    if (syntax_role(syntax, site->node) == ROLE_NAME && !is_reference(syntax, site->trail))
        return g_strdup(NAME_UNKNOWN);
    return name_of(syntax, site->node);
}

/* A keyword argument, or an entry of an object of options. */
static TSNode find_keyword(const Syntax *syntax, const Nodes *items, const char *keyword,
                           unsigned depth)
{
    FOR_EACH_TS_NODE(item, items) {
        if (syntax_role(syntax, item) == ROLE_PAIR) {
            g_autofree char *key = name_of_key(syntax, syntax_first(syntax, item));
            if (text_equal(key, keyword))
                return syntax_second(syntax, item);
        }
        TSNode options = name_follow(syntax, item);
        if (syntax_role(syntax, options) == ROLE_CALL &&
            syntax_spells(syntax, syntax_method(syntax, options), STRINGS("dict")))
            options = syntax_second(syntax, options);
        if (syntax_role(syntax, options) != ROLE_LIST || depth == OPTIONS_DEPTH_LIMIT)
            continue;
        g_autoptr(Nodes) entries = node_children(options);
        TSNode found = find_keyword(syntax, entries, keyword, depth + 1);
        if (node_exists(found))
            return found;
    }
    return NO_NODE;
}

static TSNode find_operand(const Syntax *syntax, const Nodes *arguments, const char *choice)
{
    if (!g_ascii_isdigit(choice[0]))
        return find_keyword(syntax, arguments, choice, 0);
    TSNode argument = nodes_at(arguments, g_ascii_digit_value(choice[0]));
    return syntax_role(syntax, argument) == ROLE_PAIR ? NO_NODE : argument;
}

Nodes *site_operands(const Site *site, const char *operand)
{
    const Syntax *syntax = site->syntax;
    bool is_call = site->kind == ON_CALL;
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, is_call ? site->node : NO_NODE);
    if (text_equal(operand, "*"))
        return g_steal_pointer(&arguments);
    TSNode found = is_call ? NO_NODE : syntax_second(syntax, site->node);
    g_auto(GStrv) choices = g_strsplit(operand, " ", -1);
    FOR_EACH_STRING(choice, choices)
        found = node_exists(found) ? found : find_operand(syntax, arguments, choice);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof found), &found, node_exists(found));
}

TSNode site_expression(const Site *site)
{
    TSNode node = site->node;
    for (size_t steps = 1; steps < MIN(site->trail.length - 1, CLIMB_LIMIT); steps++) {
        TSNode parent = trail_up(site->trail, steps);
        Role role = syntax_role(site->syntax, parent);
        if (role == ROLE_ASSIGNMENT || role == ROLE_PAIR)
            return parent;
        if (role == ROLE_BLOCK || role_is_function(role) ||
            g_str_has_suffix(ts_node_type(parent), "_statement") ||
            syntax_role(site->syntax, node_field(parent, "consequence")) == ROLE_BLOCK)
            break;
        node = parent;
    }
    return node;
}

TSNode site_function(const Site *site)
{
    for (size_t steps = 0; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        if (role_is_function(syntax_role(site->syntax, trail_up(site->trail, steps))))
            return trail_up(site->trail, steps);
    }
    return NO_NODE;
}

TSNode site_function_name(const Site *site)
{
    const Syntax *syntax = site->syntax;
    for (size_t steps = 0; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        TSNode node = trail_up(site->trail, steps);
        TSNode holder = trail_up(site->trail, steps + 1);
        if (!role_is_function(syntax_role(syntax, node)))
            continue;
        if (node_exists(syntax_first(syntax, node)))
            return syntax_first(syntax, node);
        if (syntax_role(syntax, holder) == ROLE_ASSIGNMENT ||
            syntax_role(syntax, holder) == ROLE_PAIR)
            return syntax_first(syntax, holder);
    }
    return NO_NODE;
}

TSNode site_outer_call(const Site *site)
{
    for (size_t steps = 1; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        Role role = syntax_role(site->syntax, trail_up(site->trail, steps));
        if (role == ROLE_CALL)
            return trail_up(site->trail, steps);
        if (role == ROLE_BLOCK)
            break;
    }
    return NO_NODE;
}
