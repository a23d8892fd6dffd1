/* The taint of a call: of a source, a function of the file, or a library's function. */
#include "checks/risky/flow/flow.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

enum { CHAIN_LIMIT = 64 };

/* What the tables say of one dotted name. */
struct Callee {
    GPtrArray *sinks;
    const Source *source;
    const Effect *effect; /* NULL until a call is neither a source nor of this file */
};

void callee_free(void *callee)
{
    g_ptr_array_unref(((Callee *)callee)->sinks);
    g_free(callee);
}

static Callee *callee_named(Flow *flow, const char *name)
{
    Callee *callee = g_tree_lookup(flow->callees, name);
    if (callee != NULL)
        return callee;
    callee = g_new0(Callee, 1);
    callee->sinks = flow_sinks_named(flow, ON_CALL, name);
    FOR_EACH(const Candidate, candidate, flow->sources) {
        if (callee->source == NULL && candidate->pattern->on == ON_CALL &&
            candidate_matches(candidate, flow->syntax, name))
            callee->source = (const Source *)candidate->pattern;
    }
    string_map_put(flow->callees, name, callee);
    return callee;
}

const Taint *flow_receiver(Flow *flow, size_t steps_up)
{
    const Syntax *syntax = flow->syntax;
    TSNode call = trail_up(flow_trail(flow), steps_up);
    TSNode receiver = syntax_receiver(syntax, call);
    bool is_child = syntax_shape(syntax, call)->receiver != NULL;
    /* A member that is called has left the taint of its object. */
    return node_exists(receiver)
               ? flow_child(flow, is_child ? receiver : syntax_first(syntax, call), steps_up)
               : NULL;
}

static const Taint *last_argument(const Call *call)
{
    return call->arguments != NULL && call->arguments->fields != NULL
               ? call->arguments->fields->taint
               : NULL;
}

static Key key_of_argument(Flow *flow, const Call *call)
{
    return flow_key(flow, node_first_child(syntax_second(flow->syntax, call->node)), false,
                    call->node);
}

/* A getter with a name, as in `request.getParameter("name")`, gives that one member. */
static const Taint *select_member(Flow *flow, const Call *call, const Taint *whole)
{
    Key key = key_of_argument(flow, call);
    return key.name != NULL ? taint_member(flow->arena, whole, &key) : whole;
}

/* The receiver and all arguments as one value, which starts as the first of them does. */
static const Taint *operands_of(Flow *flow, const Call *call)
{
    const Taint *first = call->receiver ?: argument_at(call, 0);
    const Taint *all = taint_join(flow->arena, taint_flatten(flow->arena, call->receiver),
                                  taint_flatten(flow->arena, call->arguments));
    if (all == NULL || first == NULL)
        return all ?: first;
    Taint operands = *all;
    operands.parts = first->parts;
    operands.object = first->object;
    operands.lead = first->lead;
    return taint_new(flow->arena, &operands);
}

static const Taint *replace(Flow *flow, const Call *call)
{
    bool keeps_only_listed =
        flow_starts_like(flow, syntax_second(flow->syntax, call->node), REGEX("\\[\\^|\\\\[WD]"));
    bool takes_out_tags = flow_starts_like(flow, syntax_second(flow->syntax, call->node),
                                           REGEX("&lt;|^\\(\\s*(/|r?[\"']/?)\\[?[&>]*<"));
    return keeps_only_listed ? NULL
                             : taint_derive(flow->arena, operands_of(flow, call),
                                            takes_out_tags ? ~DANGER(RISK_HTML) : DANGERS_ALL);
}

/* The variables that Rust's `format!("{name}")` takes without their being passed. */
static const Taint *captures_of(Flow *flow, const Call *call)
{
    const Taint *all = NULL;
    g_autofree char *text = node_text(call->node, flow->syntax->text);
    FOR_EACH_MATCH(match, REGEX("\\{([a-z_]\\w*+)[:}]"), text) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        const Taint *taint = NULL;
        environment_read(flow->environment, name, ts_node_start_byte(call->node), &taint);
        all = taint_join(flow->arena, all, taint);
    }
    return all;
}

static const Taint *format(Flow *flow, const Call *call)
{
    TSNode receiver = syntax_receiver(flow->syntax, call->node);
    bool is_method = node_exists(receiver) &&
                     !syntax_spells(flow->syntax, receiver,
                                    STRINGS("fmt", "String", "string", "util", "MessageFormat"));
    const Taint *text = is_method ? call->receiver : argument_at(call, 0);
    if (text != NULL && text->takes_no_text)
        return NULL;
    const Taint *values = taint_of_values(flow->arena, call->arguments, is_method ? 0 : 1);
    if (node_is(call->node, "macro_invocation"))
        values =
            taint_join(flow->arena, taint_flatten(flow->arena, values), captures_of(flow, call));
    return taint_concatenate(flow->arena, text, values);
}

static const Taint *concatenate(Flow *flow, const Call *call)
{
    const Taint *text = call->receiver ?: &taint_empty_text;
    if (node_exists(node_first_child(syntax_second(flow->syntax, call->node))) &&
        taint_field(call->arguments, NULL, 0) == NULL)
        return taint_concatenate(flow->arena, text, NULL);
    for (int i = 0; i < CHAIN_LIMIT && taint_field(call->arguments, NULL, i) != NULL; i++)
        text = taint_concatenate(flow->arena, text, argument_at(call, i));
    return text;
}

static Write write_after(Flow *flow, const Call *call)
{
    return (Write){ts_node_start_byte(call->node), flow_frame(flow, 0)->reach, .is_outwards = true};
}

/* Writes to the variable at the start of a chain such as `text.append(a).append(b)`. */
static const Taint *store(Flow *flow, const Call *call, bool may_be_text)
{
    const Syntax *syntax = flow->syntax;
    TSNode target = syntax_receiver(syntax, call->node);
    /* Go: `append(list, item)` */
    if (!node_exists(target))
        return taint_with_member(flow->arena, NULL, NULL, NO_POSITION, operands_of(flow, call));
    for (unsigned i = 0; i < CHAIN_LIMIT && syntax_role(syntax, target) == ROLE_CALL; i++)
        target = syntax_receiver(syntax, target);
    const Taint *added = taint_pass(flow->arena, last_argument(call), node_first_line(call->node));
    bool is_text = may_be_text && (call->receiver == NULL || !call->receiver->is_structure) &&
                   taint_field(call->arguments, NULL, 1) == NULL;
    const char *key =
        taint_field(call->arguments, NULL, 1) != NULL ? key_of_argument(flow, call).name : NULL;
    bool adds_nothing = added == NULL || (added->count == 0 && added->fields == NULL);
    if (!is_text && adds_nothing && (call->receiver == NULL || call->receiver->fields == NULL))
        return may_be_text ? call->receiver : NULL;
    const Taint *grown =
        is_text ? taint_concatenate(flow->arena, call->receiver, added)
                : taint_with_member(flow->arena, call->receiver, key, NO_POSITION, added);
    flow_assign(flow, target, grown, write_after(flow, call));
    return may_be_text ? grown : NULL;
}

/* Go's decoders fill what their last argument points to, and give only an error. */
static const Taint *decode(Flow *flow, const Call *call, const Taint *encoded)
{
    const Taint *document =
        taint_pass(flow->arena, taint_decode(flow->arena, encoded), node_first_line(call->node));
    g_autoptr(Nodes) arguments = syntax_arguments(flow->syntax, call->node);
    TSNode last = nodes_at(arguments, arguments->len - 1);
    if (syntax_role(flow->syntax, last) != ROLE_EXPOSURE)
        return document;
    flow_assign(flow, node_first_child(last), document, write_after(flow, call));
    return NULL;
}

static const Taint *keep(Flow *flow, const Call *call)
{
    if (call->receiver != NULL)
        return call->receiver;
    const Taint *only = taint_field(call->arguments, NULL, 1) == NULL ? argument_at(call, 0) : NULL;
    return only != NULL && only->is_structure                    ? only
           : taint_flatten(flow->arena, call->arguments) != NULL ? call->arguments
                                                                 : NULL;
}

/* A method of a tainted value gives something of that value, but not of what was stored in it. */
static const Taint *call_method(Flow *flow, const Call *call)
{
    if (call->receiver == NULL || call->receiver->count == 0)
        return NULL;
    Taint own = *call->receiver;
    own.fields = NULL;
    bool is_getter = g_str_has_prefix(call->method.name, "get") || own.is_structure;
    return taint_derive(flow->arena,
                        is_getter ? taint_member(flow->arena, &own, &call->method) : &own,
                        DANGERS_ALL);
}

static const Taint *apply(Flow *flow, const Call *call, const Effect *effect)
{
    Arena *arena = flow->arena;
    Key key = {0};
    switch (effect->kind) {
    case EFFECT_CHECKS:
    case EFFECT_MATCHES:
    case EFFECT_SEARCHES:
        flow_check_by_call(flow, call, effect);
        return NULL;
    case EFFECT_PASSES:
        return taint_derive(arena, operands_of(flow, call), ~effect->dangers);
    case EFFECT_REPLACES:
        return replace(flow, call);
    case EFFECT_SPLITS:
        return taint_derive(arena, taint_member(arena, operands_of(flow, call), &call->method),
                            ~effect->dangers);
    case EFFECT_MAPS:
        return call->receiver != NULL ? last_argument(call) : NULL;
    case EFFECT_JOINS:
        return concatenate(flow, call);
    case EFFECT_FORMATS:
        return format(flow, call);
    case EFFECT_DECODES:
        return decode(flow, call, operands_of(flow, call));
    case EFFECT_READS:
        if (flow_starts_like(flow, syntax_second(flow->syntax, call->node),
                             REGEX("\\btype=(int|float|bool)\\b")))
            return NULL;
        key = key_of_argument(flow, call);
        return taint_member(arena, call->receiver, &key);
    case EFFECT_KEEPS:
        return keep(flow, call);
    case EFFECT_STORES:
    case EFFECT_APPENDS:
        return store(flow, call, effect->kind == EFFECT_APPENDS);
    case EFFECT_UNKNOWN:
        return call_method(flow, call);
    default:
        return NULL;
    }
}

/* Whether what is called can be a function of this file, by what it is called on. */
static bool may_be_own(Flow *flow, const Call *call)
{
    TSNode receiver = syntax_receiver(flow->syntax, call->node);
    if (!node_exists(receiver) || syntax_spells(flow->syntax, receiver,
                                                STRINGS("self", "cls", "this", "$this", "static",
                                                        "Self", "exports", "module.exports")))
        return true;
    g_autofree char *spelled = node_text(receiver, flow->syntax->text);
    g_autofree char *owner = g_strndup(call->name, strcspn(call->name, ".("));
    /* Its class may be declared further down. */
    if (g_ascii_isupper(owner[0]))
        string_map_add(flow->called, call->method.name);
    return string_map_has(flow->owners, spelled) || string_map_has(flow->owners, owner);
}

static const Part *part_called(const Call *call)
{
    const Part *part = call->receiver != NULL ? call->receiver->parts : NULL;
    while (part != NULL && part->names != NULL && !words_contain(part->names, call->method.name))
        part++;
    return part != NULL && part->names != NULL ? part : NULL;
}

static const Taint *arguments_of(Flow *flow, TSNode call)
{
    bool is_construct = syntax_shape(flow->syntax, call)->construct != NULL;
    TSNode list = is_construct ? node_first_child(call) : syntax_second(flow->syntax, call);
    if (syntax_role(flow->syntax, list) == ROLE_LIST || node_is(list, "token_tree"))
        return flow_child(flow, list, 0);
    return is_construct ? flow_evaluate_list(flow) : NULL;
}

const Taint *flow_call(Flow *flow, TSNode node)
{
    const Syntax *syntax = flow->syntax;
    g_autofree char *name = name_of_callee(syntax, node);
    TSNode list = syntax_second(syntax, node);
    Call call = {node, name, flow_key(flow, syntax_method(syntax, node), true, node),
                 flow_receiver(flow, 0), arguments_of(flow, node)};
    call.method.name = call.method.name ?: "";
    Callee *callee = callee_named(flow, name);
    flow_sink_call(flow, callee->sinks, name, call.receiver, call.arguments);
    const Taint *result = NULL;
    if (may_be_own(flow, &call) &&
        flow_call_own(flow, call.method.name, node, call.arguments, &result))
        return result;
    if (callee->source != NULL)
        return select_member(
            flow, &call, flow_enter_source(flow, callee->source, syntax_first(syntax, node), name));
    if (callee->effect == NULL)
        callee->effect = effect_of(name);
    if (part_called(&call) == NULL)
        return apply(flow, &call, callee->effect);
    Key method = call.method;
    if (node_exists(node_first_child(list)))
        method.spelling.size = ts_node_start_byte(list) - ts_node_start_byte(node);
    result = taint_member(flow->arena, call.receiver, &method);
    return callee->effect->kind == EFFECT_DECODES ? decode(flow, &call, result)
                                                  : select_member(flow, &call, result);
}
