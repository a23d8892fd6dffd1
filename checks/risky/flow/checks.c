/* The ways in which code tests a value before it uses it. Which branch a test guards is not asked:
 * code that has looked at a value is taken to act on what it saw. */
#include "checks/risky/flow/flow.h"
#include "gate/base/regex.h"

enum { CONDITION_DEPTH = 6 };

static void check_operands(Flow *flow, const Call *call, Dangers dangers)
{
    if (call->receiver != NULL && !call->receiver->is_structure)
        taint_check(flow->arena, call->receiver, dangers);
    /* Only a validator looks at each member. */
    for (int i = 0; taint_field(call->arguments, NULL, i) != NULL; i++) {
        const Taint *argument = argument_at(call, i);
        if (argument != NULL && (!argument->is_structure || dangers == DANGERS_ALL))
            taint_check(flow->arena, argument, dangers);
    }
}

/* A pattern that stands in the call, with no anchor, class of characters or `..` in it. */
static bool looks_for_word(Flow *flow, const Call *call)
{
    return flow_starts_like(flow, call->node, REGEX("^/|\\(\\s*r?[/\"'`]")) &&
           !flow_starts_like(flow, call->node,
                             REGEX("\\^|\\\\A|\\[(?![\"':])|\\\\\\.\\\\\\.|\\$[/\"'`]"));
}

/* Any URL starts with a scheme, and `//host` with a slash. */
static bool accepts_any_host(Flow *flow, const Call *call)
{
    return flow_starts_like(flow, syntax_second(flow->syntax, call->node),
                            REGEX("([\"'])(https?(://|:)?|/)\\1"));
}

static void search(Flow *flow, TSNode node, const Taint *haystack, const Taint *needle)
{
    const GRegex *climb = REGEX("[\"'][/\\\\]*(\\.\\.|/|\\\\\\\\)[/"
                                "\\\\]*[\"']|\\b[Ss]ep(arator)?\\b|\\.parents\\b|\\$(base|root)");
    if (flow_starts_like(flow, node, climb))
        taint_check(flow->arena, taint_join(flow->arena, haystack, needle), DANGER(RISK_PATH));
    else if (!flow_starts_like(flow, node, REGEX("(?i)\\.(scheme|protocol)\\b")))
        taint_check(flow->arena, needle, DANGERS_ALL);
}

void flow_check_by_call(Flow *flow, const Call *call, const Effect *effect)
{
    TSNode arguments = syntax_second(flow->syntax, call->node);
    bool is_method = node_exists(syntax_receiver(flow->syntax, call->node)) &&
                     !pattern_finds("^(strings|slices)\\.", call->name);
    if (effect->kind == EFFECT_SEARCHES && is_method)
        search(flow, arguments, call->receiver, argument_at(call, 0));
    else if (effect->kind == EFFECT_SEARCHES)
        search(flow, arguments, argument_at(call, 0), argument_at(call, 1));
    else if (effect->kind == EFFECT_MATCHES && !looks_for_word(flow, call))
        check_operands(flow, call, DANGERS_ALL);
    else if (effect->kind == EFFECT_CHECKS &&
             (effect->dangers == DANGERS_ALL || !accepts_any_host(flow, call)))
        check_operands(flow, call, effect->dangers);
}

/* What runs if the condition that is being read holds. */
static TSNode find_consequence(const Flow *flow)
{
    Trail trail = flow_trail(flow);
    for (size_t steps = 1; steps < CONDITION_DEPTH; steps++) {
        TSNode around = trail_up(trail, steps);
        if (node_exists(around) &&
            ts_node_eq(node_field(around, "condition"), trail_up(trail, steps - 1)))
            return node_exists(node_field(around, "body")) ? node_field(around, "body")
                                                           : node_field(around, "consequence");
    }
    return NO_NODE;
}

static void compare(Flow *flow, const char *sign, const Result *one, const Result *other)
{
    /* A test for a missing value allows all the others, and one of the scheme allows any host. */
    if (one->taint == NULL || one->taint->is_structure ||
        flow_starts_like(flow, one->node, REGEX("(?i)(scheme|protocol)(\\(\\))?\\z")) ||
        flow_starts_like(flow, other->node,
                         REGEX("(?i)^(null|none|nil|undefined|true|false|\"\"|''|-?\\d+)\\z")))
        return;
    taint_check(flow->arena, one->taint, DANGERS_OF_PLACE);
    TSNode consequence = find_consequence(flow);
    if (sign[0] == '=' && node_exists(consequence) && flow_is_name(flow, one->node) &&
        syntax_role(flow->syntax, other->node) == ROLE_STRING)
        flow_assign(flow, one->node, NULL,
                    (Write){ts_node_end_byte(one->node), ts_node_end_byte(consequence), true});
}

void flow_check_by_operator(Flow *flow, const char *sign, const Result *left, const Result *right)
{
    if (text_equal(sign, "in") || text_equal(sign, "not in"))
        search(flow, trail_up(flow_trail(flow), 0), right->taint, left->taint);
    if (words_contain("=~ !~", sign))
        taint_check(flow->arena, taint_join(flow->arena, left->taint, right->taint), DANGERS_ALL);
    if (words_contain("== != === !==", sign)) {
        compare(flow, sign, left, right);
        compare(flow, sign, right, left);
    }
}

void flow_check_by_access(Flow *flow, const Taint *whole, const Key *key)
{
    TSNode node = trail_up(flow_trail(flow), 0);
    if (whole != NULL && whole->count > 0 && whole->strands[0].is_changed && key->name != NULL &&
        words_contain("netloc hostname host Host origin", key->name))
        taint_check(flow->arena, whole, DANGER(RISK_REDIRECT));
    /* A constant table has only the keys that are allowed. */
    if (syntax_role(flow->syntax, node) == ROLE_INDEX &&
        flow_starts_like(flow, node, REGEX("^\\$?([A-Z][A-Z_]+|allowed\\w*)\\[")))
        taint_check(flow->arena, flow_child(flow, syntax_second(flow->syntax, node), 0),
                    DANGERS_ALL);
}
