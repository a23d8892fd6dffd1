/* The taint of each kind of expression but a call. */
#include "checks/risky/flow/flow.h"
#include "gate/base/regex.h"

enum { GLANCE_LIMIT = 200 };

const Taint *flow_read(Flow *flow, Result *result)
{
    if (result->is_unread)
        *result = (Result){result->node, flow_look_up(flow, result->node)};
    return result->taint;
}

#define FOR_EACH_RESULT(result, flow)                                                              \
    for (Result *result = (Result *)(flow)->results->data + flow_frame(flow, 0)->first_result;     \
         result < (Result *)(flow)->results->data + (flow)->results->len; result++)

const Taint *flow_child(Flow *flow, TSNode child, size_t steps_up)
{
    size_t end = steps_up > 0 ? flow_frame(flow, steps_up - 1)->first_result : flow->results->len;
    for (size_t i = flow_frame(flow, steps_up)->first_result; node_exists(child) && i < end; i++) {
        Result *result = &g_array_index(flow->results, Result, i);
        if (ts_node_eq(result->node, child))
            return flow_read(flow, result);
    }
    return NULL;
}

static const Taint *evaluate_member(Flow *flow, TSNode node, bool is_spelled)
{
    const Syntax *syntax = flow->syntax;
    const Taint *whole = flow_child(flow, syntax_first(syntax, node), 0);
    TSNode parent = trail_up(flow_trail(flow), 1);
    if (syntax_role(syntax, parent) == ROLE_WRAPPER)
        parent = trail_up(flow_trail(flow), 2);
    if (is_spelled && syntax_role(syntax, parent) == ROLE_CALL &&
        syntax_shape(syntax, parent)->receiver == NULL &&
        ts_node_eq(syntax_unwrap(syntax, syntax_first(syntax, parent)), node))
        return whole;

    Key key = flow_key(flow, syntax_second(syntax, node), is_spelled, node);
    flow_check_by_access(flow, whole, &key);
    return taint_member(flow->arena, whole, &key)
               ?: flow_source_of_reference(flow, node, is_spelled ? key.name : NULL);
}

const Taint *flow_evaluate_list(Flow *flow)
{
    const Syntax *syntax = flow->syntax;
    static const Taint empty = {.is_structure = true};
    bool is_harmless = true;
    FOR_EACH_RESULT(item, flow)
    is_harmless = flow_read(flow, item) == NULL && is_harmless;
    const Taint *list = &empty;
    int position = 0;
    FOR_EACH_RESULT(item, flow)
    {
        if (is_harmless)
            break;
        TSNode node = syntax_unwrap(syntax, item->node);
        Key key = {.position = NO_POSITION};
        const Taint *member = item->taint;
        if (flow_kind(flow, item->node) == KIND_SPREAD)
            member = taint_flatten(flow->arena, member);
        else if (syntax_role(syntax, node) == ROLE_PAIR)
            key = flow_key(flow, syntax_first(syntax, node), true, node);
        else if (node_is(node, "shorthand_property_identifier"))
            key = flow_key(flow, node, true, node);
        else
            key.position = position++;
        list = taint_with_member(flow->arena, list, key.name, key.position, member);
    }
    return list;
}

static const Taint *evaluate_string(Flow *flow)
{
    const Taint *text = &taint_empty_text;
    FOR_EACH_RESULT(part, flow)
    {
        if (syntax_role(flow->syntax, part->node) != ROLE_QUOTE)
            text = taint_concatenate(flow->arena, text, flow_read(flow, part));
    }
    return text;
}

/* The walk has not come to the body of a Ruby heredoc, so only its plain variables are known. */
static const Taint *evaluate_later_string(Flow *flow, TSNode string)
{
    const Taint *text = &taint_empty_text;
    g_autoptr(Nodes) parts = node_children(string);
    FOR_EACH_TS_NODE(part, parts) {
        Blob source = node_source(part, flow->syntax->text);
        bool is_text = syntax_role(flow->syntax, part) == ROLE_STRING_TEXT;
        text = taint_concatenate(flow->arena, text,
                                 is_text ? taint_of_text(flow->arena, &source)
                                         : flow_look_up(flow, part));
    }
    return text;
}

static const Taint *evaluate_operation(Flow *flow, TSNode node)
{
    size_t first = flow_frame(flow, 0)->first_result;
    if (flow->results->len < first + 2)
        return NULL;
    Result *left = &g_array_index(flow->results, Result, first);
    Result *right = &g_array_index(flow->results, Result, flow->results->len - 1);
    flow_read(flow, left);
    flow_read(flow, right);
    if (left->taint == NULL && right->taint == NULL)
        return NULL;
    uint32_t gap = ts_node_end_byte(left->node);
    size_t gap_size = MIN(ts_node_start_byte(right->node) - gap, GLANCE_LIMIT);
    TSNode named = node_field(node, "operator");
    g_autofree char *sign = node_exists(named)
                                ? node_text(named, flow->syntax->text)
                                : g_strstrip(g_strndup(flow->syntax->text->bytes + gap, gap_size));
    if (words_contain("+ . <<", sign) ||
        (text_equal(sign, "%") && !(left->taint != NULL && left->taint->takes_no_text)))
        return taint_concatenate(
            flow->arena, left->taint,
            text_equal(sign, "%") ? taint_of_values(flow->arena, right->taint, 0) : right->taint);
    if (words_contain("/ || ?? or", sign))
        return taint_join(flow->arena, left->taint, right->taint);
    if (words_contain("&& and", sign))
        return right->taint;
    flow_check_by_operator(flow, sign, left, right);
    return NULL;
}

static const Taint *evaluate_assignment(Flow *flow, TSNode node)
{
    const Syntax *syntax = flow->syntax;
    TSNode target = syntax_first(syntax, node);
    TSNode source = syntax_second(syntax, node);
    const Taint *value = flow_child(flow, source, 0);
    TSNode sign = node_field(node, "operator");
    bool appends = syntax_spells(syntax, sign, STRINGS("+=", ".="));
    bool may_keep = syntax_spells(syntax, sign, STRINGS("||=", "?\?="));
    flow_sink_setting(flow, value);
    Write write = {node_exists(source) ? ts_node_start_byte(source) : ts_node_end_byte(node),
                   flow_frame(flow, 0)->reach,
                   appends || syntax_shape(syntax, node)->writes_outwards};
    if (appends)
        value = taint_concatenate(flow->arena, flow_look_up(flow, target), value);
    else if (may_keep)
        value = taint_join(flow->arena, flow_look_up(flow, target), value);
    flow_assign(flow, target, taint_pass(flow->arena, value, node_first_line(node)), write);
    return value;
}

/* Of a node that gate knows nothing about, any child may be the value. */
static const Taint *evaluate_any(Flow *flow, TSNode except)
{
    const Taint *any = NULL;
    FOR_EACH_RESULT(child, flow)
    {
        if (!ts_node_eq(child->node, except))
            any = taint_join(flow->arena, any, flow_read(flow, child));
    }
    return any;
}

static const Taint *evaluate_last(Flow *flow)
{
    size_t count = flow->results->len;
    bool has_children = count > flow_frame(flow, 0)->first_result;
    return has_children ? flow_read(flow, &g_array_index(flow->results, Result, count - 1)) : NULL;
}

/* PHP's `<?= $name ?>` */
static bool follows_echo_tag(const Flow *flow, TSNode node)
{
    const char *text = flow->syntax->text->bytes;
    size_t end = ts_node_start_byte(node);
    while (end > 0 && text[end - 1] == ' ')
        end--;
    return end >= strlen("<?=") && memcmp(text + end - strlen("<?="), "<?=", strlen("<?=")) == 0;
}

static const Taint *evaluate_by_kind(Flow *flow, TSNode node)
{
    switch (flow_kind(flow, node)) {
    case KIND_NO_VALUE:
        if (follows_echo_tag(flow, node)) {
            g_autoptr(GPtrArray) sinks = flow_sinks_named(flow, ON_CALL, "<?=");
            flow_sink_call(flow, sinks, "<?=", NULL, flow_evaluate_list(flow));
        }
        return NULL;
    case KIND_COMPARISON:
        return evaluate_operation(flow, node);
    case KIND_BRANCHES:
        if (!flow->table->returns_last_value)
            return NULL;
        return evaluate_any(
            flow, node_field(node, node_exists(node_field(node, "value")) ? "value" : "condition"));
    case KIND_UNARY:
        if (flow_starts_like(flow, node, REGEX("^typeof\\b")) && evaluate_last(flow) != NULL &&
            !evaluate_last(flow)->is_structure)
            taint_check(flow->arena, evaluate_last(flow), DANGER_OPERATORS);
        return flow_starts_like(flow, node, REGEX("^[&*]")) ? evaluate_last(flow) : NULL;
    default:
        return evaluate_any(flow, NO_NODE);
    }
}

static const Taint *evaluate_cast(Flow *flow, TSNode node)
{
    if (flow_starts_like(flow, node,
                         REGEX("^\\(\\s*(int|integer|long|float|double|bool|boolean)\\b")))
        return NULL;
    bool is_text = flow_starts_like(flow, node, REGEX("^\\(\\s*string\\b"));
    return is_text ? taint_derive(flow->arena, evaluate_last(flow), DANGERS_ALL)
                   : evaluate_last(flow);
}

const Taint *flow_evaluate(Flow *flow, TSNode node)
{
    const Syntax *syntax = flow->syntax;
    Role role = syntax_role(syntax, node);
    NodeKind kind = flow_kind(flow, node);
    if (kind == KIND_CAST)
        return evaluate_cast(flow, node);
    if (kind == KIND_TUPLE)
        return flow->results->len > flow_frame(flow, 0)->first_result + 1 ? flow_evaluate_list(flow)
                                                                          : evaluate_last(flow);
    if (syntax_is_call(syntax, node))
        return flow_call(flow, node);
    if (node_is(node, "token_tree"))
        return flow_evaluate_list(flow);
    if (node_is(node, "heredoc_beginning"))
        return evaluate_later_string(flow, syntax_first(syntax, node));
    Blob source = node_source(node, syntax->text);
    const Taint *value = NULL;
    switch (role) {
    case ROLE_MEMBER:
    case ROLE_INDEX:
        return evaluate_member(flow, node, role == ROLE_MEMBER);

    case ROLE_ASSIGNMENT:
        return evaluate_assignment(flow, node);
    case ROLE_PAIR:
        value = flow_child(flow, syntax_second(syntax, node), 0);
        flow_sink_setting(flow, value);
        return value;
    case ROLE_STRING:
        return evaluate_string(flow);
    case ROLE_STRING_TEXT:
        return taint_of_text(flow->arena, &source);
    case ROLE_OPERATION:
        return evaluate_operation(flow, node);
    case ROLE_CHOICE:
        return taint_join(flow->arena, flow_child(flow, syntax_first(syntax, node), 0),
                          flow_child(flow, syntax_second(syntax, node), 0));
    case ROLE_WRAPPER:
        return flow_child(flow, syntax_first(syntax, node), 0);
    case ROLE_SEQUENCE:
    case ROLE_BLOCK:
        return evaluate_last(flow);
    case ROLE_LIST:
        return flow_evaluate_list(flow);
    case ROLE_RETURN:
        flow_return(flow, node_first_child(node), evaluate_last(flow));
        return NULL;
    case ROLE_OTHER:
    case ROLE_EXPOSURE:
        return evaluate_by_kind(flow, node);
    default:
        return NULL;
    }
}
