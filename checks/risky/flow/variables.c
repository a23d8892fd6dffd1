/* Reads and writes what an expression names: a variable, a member of one, or several at once. */
#include "checks/risky/flow/flow.h"

enum { DEPTH_LIMIT = 5 };

static bool is_member(Role role)
{
    return role == ROLE_MEMBER || role == ROLE_INDEX;
}

static Key key_of_member(Flow *flow, TSNode node)
{
    return flow_key(flow, syntax_second(flow->syntax, node),
                    syntax_role(flow->syntax, node) == ROLE_MEMBER, node);
}

static const Taint *look_up_name(Flow *flow, TSNode node)
{
    g_autofree char *name = node_text(node, flow->syntax->text);
    const Taint *taint = NULL;
    if (environment_read(flow->environment, name, ts_node_start_byte(node), &taint))
        return taint;
    /* Ruby calls a method by its bare name. */
    if (flow->table->returns_last_value && flow_call_own(flow, name, node, NULL, &taint))
        return taint;
    return flow_source_of_reference(flow, node, name);
}

static const Taint *look_up(Flow *flow, TSNode node, unsigned depth)
{
    node = syntax_unwrap(flow->syntax, node);
    if (flow_is_name(flow, node))
        return look_up_name(flow, node);
    if (!is_member(syntax_role(flow->syntax, node)) || depth == DEPTH_LIMIT)
        return NULL;
    Key key = key_of_member(flow, node);
    return taint_member(flow->arena, look_up(flow, syntax_first(flow->syntax, node), depth + 1),
                        &key);
}

const Taint *flow_look_up(Flow *flow, TSNode node)
{
    return look_up(flow, node, 0);
}

static void assign(Flow *flow, TSNode target, const Taint *taint, Write write, unsigned depth);

/* `a, b = ...` and `{a, b: c, d = 1} = ...` */
static void assign_each(Flow *flow, TSNode pattern, const Taint *taint, Write write, unsigned depth)
{
    const Syntax *syntax = flow->syntax;
    bool by_name = syntax_role(syntax, pattern) == ROLE_ENTRIES;
    g_autoptr(Nodes) targets = node_children(pattern);
    for (unsigned i = 0; i < targets->len; i++) {
        TSNode target = nodes_at(targets, i);
        bool is_renamed = syntax_role(syntax, target) == ROLE_PAIR;
        TSNode name = is_renamed ? syntax_first(syntax, target) : target;
        if (g_str_has_suffix(ts_node_type(target), "assignment_pattern"))
            name = target = node_first_child(target);
        Key key = by_name ? flow_key(flow, name, true, target) : (Key){.position = (int)i};
        bool is_whole = targets->len == 1 && flow_kind(flow, pattern) == KIND_TUPLE;
        bool is_status = syntax_spells(syntax, target, STRINGS("err", "ok"));
        const Taint *member = is_whole ? taint : taint_member(flow->arena, taint, &key);
        assign(flow, is_renamed ? syntax_second(syntax, target) : target, is_status ? NULL : member,
               write, depth + 1);
    }
}

static void assign(Flow *flow, TSNode target, const Taint *taint, Write write, unsigned depth)
{
    const Syntax *syntax = flow->syntax;
    if (flow_kind(flow, target) != KIND_TUPLE)
        target = syntax_unwrap(syntax, target);
    Role role = syntax_role(syntax, target);
    if (flow_is_name(flow, target)) {
        g_autofree char *name = node_text(target, syntax->text);
        environment_write(flow->environment, name, taint, write);
    } else if (depth == DEPTH_LIMIT) {
        return;
    } else if (is_member(role)) {
        TSNode object = syntax_first(syntax, target);
        const Taint *whole = flow_look_up(flow, object);
        if (whole == NULL && taint == NULL)
            return;
        Key key = key_of_member(flow, target);
        write.is_outwards = true;
        assign(flow, object, taint_with_member(flow->arena, whole, key.name, key.position, taint),
               write, depth + 1);
    } else if (role == ROLE_LIST || role == ROLE_ENTRIES || flow_kind(flow, target) == KIND_TUPLE) {
        assign_each(flow, target, taint, write, depth);
    }
}

void flow_assign(Flow *flow, TSNode target, const Taint *taint, Write write)
{
    assign(flow, target, taint, write, 0);
}
