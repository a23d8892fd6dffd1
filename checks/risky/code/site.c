#include "checks/risky/code/site.h"

#include "checks/risky/code/names.h"
#include "checks/risky/code/scopes.h"

enum { CLIMB_LIMIT = 64, OPTIONS_DEPTH_LIMIT = 2 };

/* A member's or a key's spelling refers to nothing, and a variable is judged where it is set. */
static bool is_reference(const Program *program, Trail trail)
{
    TSNode name = trail_up(trail, 0);
    TSNode parent = trail_up(trail, 1);
    Role role = program_role(program, parent);
    if (role == ROLE_MEMBER && !ts_node_eq(program_first(program, parent), name))
        return false;
    if ((role == ROLE_PAIR || role == ROLE_ASSIGNMENT) &&
        ts_node_eq(program_first(program, parent), name))
        return false;
    if (role == ROLE_ENTRIES)
        return false;
    Bindings bindings = scopes_lookup(program, name);
    return bindings.count == 0 || bindings.items[0].import != NULL;
}

bool site_at(Site *site, const Program *program, Trail trail)
{
    *site = (Site){.program = program, .trail = trail, .node = trail_up(trail, 0)};
    switch (program_role(program, site->node)) {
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
static char *name_of_target(const Program *program, TSNode target)
{
    Role role = program_role(program, program_unwrap(program, target));
    if (role == ROLE_MEMBER || role == ROLE_INDEX)
        return name_of(program, target);
    g_autofree char *key = name_of_key(program, target);
    return g_strconcat(NAME_UNKNOWN ".", key, NULL);
}

char *site_name(const Site *site)
{
    const Program *program = site->program;
    if (site->kind == ON_CALL)
        return name_of_callee(program, site->node);
    if (site->kind != ON_REFERENCE)
        return name_of_target(program, program_first(program, site->node));
    if (program_role(program, site->node) == ROLE_NAME && !is_reference(program, site->trail))
        return g_strdup(NAME_UNKNOWN);
    return name_of(program, site->node);
}

/* A keyword argument, or an entry of an object of options. */
static TSNode find_keyword(const Program *program, const Nodes *items, const char *keyword,
                           unsigned depth)
{
    FOR_EACH_TS_NODE(item, items) {
        if (program_role(program, item) == ROLE_PAIR) {
            g_autofree char *key = name_of_key(program, program_first(program, item));
            if (text_equal(key, keyword))
                return program_second(program, item);
        }
        TSNode options = name_follow(program, item);
        if (program_role(program, options) == ROLE_CALL &&
            program_spells(program, program_method(program, options), STRINGS("dict")))
            options = program_second(program, options);
        if (program_role(program, options) != ROLE_LIST || depth == OPTIONS_DEPTH_LIMIT)
            continue;
        g_autoptr(Nodes) entries = node_children(options);
        TSNode found = find_keyword(program, entries, keyword, depth + 1);
        if (node_exists(found))
            return found;
    }
    return NO_NODE;
}

static TSNode find_operand(const Program *program, const Nodes *arguments, const char *choice)
{
    if (!g_ascii_isdigit(choice[0]))
        return find_keyword(program, arguments, choice, 0);
    TSNode argument = nodes_at(arguments, g_ascii_digit_value(choice[0]));
    return program_role(program, argument) == ROLE_PAIR ? NO_NODE : argument;
}

Nodes *site_operands(const Site *site, const char *operand)
{
    const Program *program = site->program;
    bool is_call = site->kind == ON_CALL;
    g_autoptr(Nodes) arguments = program_arguments(program, is_call ? site->node : NO_NODE);
    if (text_equal(operand, "*"))
        return g_steal_pointer(&arguments);
    TSNode found = is_call ? NO_NODE : program_second(program, site->node);
    g_auto(GStrv) choices = g_strsplit(operand, " ", -1);
    FOR_EACH_STRING(choice, choices)
        found = node_exists(found) ? found : find_operand(program, arguments, choice);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof found), &found, node_exists(found));
}

static bool is_function(Role role)
{
    return role == ROLE_FUNCTION || role == ROLE_METHOD;
}

TSNode site_expression(const Site *site)
{
    TSNode node = site->node;
    for (size_t steps = 1; steps < MIN(site->trail.length - 1, CLIMB_LIMIT); steps++) {
        TSNode parent = trail_up(site->trail, steps);
        Role role = program_role(site->program, parent);
        if (role == ROLE_ASSIGNMENT || role == ROLE_PAIR)
            return parent;
        if (role == ROLE_BLOCK || is_function(role) ||
            g_str_has_suffix(ts_node_type(parent), "_statement") ||
            program_role(site->program, node_field(parent, "consequence")) == ROLE_BLOCK)
            break;
        node = parent;
    }
    return node;
}

TSNode site_function(const Site *site)
{
    for (size_t steps = 0; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        if (is_function(program_role(site->program, trail_up(site->trail, steps))))
            return trail_up(site->trail, steps);
    }
    return NO_NODE;
}

TSNode site_function_name(const Site *site)
{
    const Program *program = site->program;
    for (size_t steps = 0; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        TSNode node = trail_up(site->trail, steps);
        TSNode holder = trail_up(site->trail, steps + 1);
        if (!is_function(program_role(program, node)))
            continue;
        if (node_exists(program_first(program, node)))
            return program_first(program, node);
        if (program_role(program, holder) == ROLE_ASSIGNMENT ||
            program_role(program, holder) == ROLE_PAIR)
            return program_first(program, holder);
    }
    return NO_NODE;
}

TSNode site_outer_call(const Site *site)
{
    for (size_t steps = 1; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        Role role = program_role(site->program, trail_up(site->trail, steps));
        if (role == ROLE_CALL)
            return trail_up(site->trail, steps);
        if (role == ROLE_BLOCK)
            break;
    }
    return NO_NODE;
}
