/* Summarises each function of the file, and applies the summaries at calls. */
#include "checks/risky/flow/flow.h"

enum { NAMESAKE_LIMIT = 4, TAKER_STEPS = 3 };

static bool is_own_object(const char *name)
{
    return strings_contain(STRINGS("self", "cls", "this", "&self", "&mut self"), name);
}

/* `names.forEach(name => ...)` gives its callback the members of what it is called on. */
static const Taint *given_to_callback(Flow *flow)
{
    TSNode taker = callback_taker(flow->syntax, flow_trail(flow));
    for (size_t steps = 1; node_exists(taker) && steps <= TAKER_STEPS; steps++) {
        if (!ts_node_eq(trail_up(flow_trail(flow), steps), taker))
            continue;
        const Taint *receiver = flow_receiver(flow, steps);
        TSNode method = syntax_method(flow->syntax, taker);
        Key key = flow_key(flow, method, true, method);
        if (receiver != NULL && receiver->count == 0 && receiver->fields == NULL)
            return taint_member(flow->arena, receiver, &key);
        return text_equal(key.name, "then") ? receiver : taint_flatten(flow->arena, receiver);
    }
    return NULL;
}

/* `({params, request}) => ...` */
static void bind_entries(Flow *flow, TSNode pattern, Write write)
{
    g_autoptr(Nodes) entries = node_children(pattern);
    FOR_EACH_TS_NODE(entry, entries) {
        g_autofree char *name = node_text(entry, flow->syntax->text);
        const Taint *source =
            flow_is_name(flow, entry) ? flow_source_of_parameter(flow, entry, name) : NULL;
        if (source != NULL)
            environment_write(flow->environment, name, source, write);
    }
}

static void bind_parameter(Flow *flow, TSNode parameter, TSNode target, int position,
                           const Taint *given)
{
    const char *name = arena_take(flow->arena, node_text(target, flow->syntax->text));
    const Taint *taint = flow_source_of_parameter(flow, parameter, name) ?: given;
    if (taint == NULL && position < PARAMETER_LIMIT) {
        Origin *origin = ARENA_NEW(flow->arena, Origin, FROM_PARAMETER, .key = name,
                                   .function = flow->function, .position = position);
        flow->function->parameters[position] = origin;
        taint = taint_of_origin(flow->arena, origin, &(Part){.dangers = DANGERS_ALL},
                                node_first_line(target));
    }
    Write write = {ts_node_end_byte(target), G_MAXUINT32};
    flow_assign(flow, target, taint, write);
    if (syntax_role(flow->syntax, target) == ROLE_ENTRIES)
        bind_entries(flow, target, write);
}

static Nodes *parameters_of(const Syntax *syntax, TSNode function)
{
    TSNode list = node_field(function, "parameters");
    if (!node_exists(list))
        list = node_field(function, "parameter");
    if (!node_exists(list) || ts_node_named_child_count(list) > 0 ||
        syntax_role(syntax, list) == ROLE_PARAMETERS)
        return node_children(list);
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof list), list);
}

static void bind_parameters(Flow *flow, TSNode function)
{
    const Syntax *syntax = flow->syntax;
    const Taint *given = given_to_callback(flow);
    g_autoptr(Nodes) parameters = parameters_of(syntax, function);
    int position = 0;
    FOR_EACH_TS_NODE(parameter, parameters) {
        g_autofree char *spelled = node_text(parameter, syntax->text);
        TSNode target = ts_node_named_child_count(parameter) == 0
                            ? parameter
                            : syntax_declared_name(syntax, parameter);
        if (is_own_object(spelled) || !node_exists(target))
            continue;
        bind_parameter(flow, parameter, target, position++, given);
        /* Go: `a, b string` */
        g_autoptr(Nodes) others =
            node_children(node_is(parameter, "parameter_declaration") ? parameter : NO_NODE);
        for (size_t i = 1; syntax_role(syntax, nodes_at(others, i)) == ROLE_NAME; i++)
            bind_parameter(flow, parameter, nodes_at(others, i), position++, given);
    }
}

static const char *name_of_function(Flow *flow)
{
    const Syntax *syntax = flow->syntax;
    TSNode name = syntax_first(syntax, trail_up(flow_trail(flow), 0));
    TSNode holder = trail_up(flow_trail(flow), 1);
    if (syntax_role(syntax, holder) == ROLE_WRAPPER)
        holder = trail_up(flow_trail(flow), 2);
    Role role = syntax_role(syntax, holder);
    if (!node_exists(name) && (role == ROLE_ASSIGNMENT || role == ROLE_PAIR || role == ROLE_FIELD))
        name = syntax_unwrap(syntax, syntax_first(syntax, holder));
    if (syntax_role(syntax, name) == ROLE_MEMBER)
        name = syntax_second(syntax, name);
    return flow_key(flow, name, true, name).name;
}

void flow_enter_function(Flow *flow)
{
    TSNode node = trail_up(flow_trail(flow), 0);
    flow->function = ARENA_NEW(flow->arena, Summary, flow->function, name_of_function(flow),
                               ts_node_start_byte(node),
                               header_of(flow->syntax, flow_trail(flow), &flow->decorators));
    environment_enter_function(flow->environment);
    bind_parameters(flow, node);
    TSNode receiver = node_field(node_first_child(node_field(node, "receiver")), "name");
    if (node_exists(receiver)) {
        g_autofree char *name = node_text(receiver, flow->syntax->text);
        string_map_add(flow->owners, name);
    }
}

void flow_return(Flow *flow, TSNode expression, const Taint *value)
{
    /* Ruby's `return` has a list of arguments, and a Flask view may add a status after its page. */
    bool is_list = node_is(expression, "argument_list");
    const Field *first =
        is_list || flow_kind(flow, expression) == KIND_TUPLE ? taint_field(value, NULL, 0) : NULL;
    flow_sink_result(flow, first != NULL ? first->taint : value);
    if (is_list) {
        value = first != NULL ? first->taint : NULL;
        expression = node_first_child(expression);
    }
    value = taint_pass(flow->arena, value, node_first_line(expression));
    flow->function->result = taint_join(flow->arena, flow->function->result,
                                        flow_mark_built_sql(flow, expression, value));
}

/* Grows with all that a caller can learn from the summary. */
static unsigned weight_of(Flow *flow, const Summary *summary)
{
    unsigned weight = 0;
    const Taint *result = summary != NULL ? taint_flatten(flow->arena, summary->result) : NULL;
    for (unsigned i = 0; result != NULL && i < result->count; i++)
        weight += __builtin_popcount(strand_dangers(&result->strands[i]));
    for (size_t i = 0; summary != NULL && i < ARRIVAL_LIMIT; i++)
        weight += summary->arrivals[i] != NULL;
    for (size_t i = 0; summary != NULL && i < PARAMETER_LIMIT; i++)
        weight += summary->parameters[i] != NULL && summary->parameters[i]->checked != 0;
    return weight;
}

/* Puts the summary in the place of the one from the walk before. */
static void publish(Flow *flow, Summary *summary)
{
    Summary *first = g_tree_lookup(flow->summaries, summary->name);
    Summary **place = &first;
    size_t count = 0;
    for (; *place != NULL && (*place)->start != summary->start; count++)
        place = &(*place)->namesake;
    if (count == NAMESAKE_LIMIT)
        return;
    if (string_map_has(flow->called, summary->name) &&
        (*place == NULL || weight_of(flow, *place) != weight_of(flow, summary)))
        flow->is_unsettled = true;
    summary->namesake = *place != NULL ? (*place)->namesake : NULL;
    *place = summary;
    string_map_put(flow->summaries, summary->name, first);
}

const Taint *flow_leave_function(Flow *flow)
{
    Summary *summary = flow->function;
    TSNode body = syntax_second(flow->syntax, trail_up(flow_trail(flow), 0));
    bool is_block = syntax_role(flow->syntax, body) == ROLE_BLOCK;
    if (flow->table->returns_last_value || !is_block) {
        g_autoptr(Nodes) statements = node_children(is_block ? body : NO_NODE);
        flow_return(flow, is_block ? nodes_at(statements, statements->len - 1) : body,
                    flow_child(flow, body, 0));
    }
    environment_leave_function(flow->environment);
    flow->function = summary->outer;
    if (summary->name != NULL)
        publish(flow, summary);
    return node_exists(callback_taker(flow->syntax, flow_trail(flow))) ? summary->result : NULL;
}

typedef struct {
    TSNode node;
    const Summary *summary;
    const Taint *arguments;
} OwnCall;

/* What the caller gives for a parameter, or for a member of one. */
static const Taint *given_for(Flow *flow, const OwnCall *call, const Origin *origin)
{
    if (origin->whole != NULL) {
        Key key = {origin->key, NO_POSITION, .line = node_first_line(call->node)};
        return taint_member(flow->arena, given_for(flow, call, origin->whole), &key);
    }
    const Field *field = taint_field(call->arguments, origin->key, NO_POSITION)
                             ?: taint_field(call->arguments, NULL, origin->position);
    return field != NULL ? field->taint : NULL;
}

static void pass_to_sinks(Flow *flow, const OwnCall *call)
{
    for (size_t i = 0; i < ARRIVAL_LIMIT && call->summary->arrivals[i] != NULL; i++) {
        const Arrival *sink = call->summary->arrivals[i];
        const Taint *value = given_for(flow, call, sink->origin);
        if (sink->danger == DANGER_STATEMENT && sink->origin->whole == NULL) {
            g_autoptr(Nodes) arguments = syntax_arguments(flow->syntax, call->node);
            value = flow_mark_built_sql(flow, nodes_at(arguments, sink->origin->position), value);
        }
        flow_arrive(flow, sink, taint_pass(flow->arena, value, node_first_line(call->node)));
    }
}

/* Each call reads the request anew, so a check in one caller covers no other. */
static const Taint *renew(Flow *flow, const Taint *result, const Strand *strand)
{
    Origin *origin = arena_copy(flow->arena, strand->origin, sizeof *origin);
    origin->members = NULL;
    Taint renewed = {.is_structure = result->is_structure, .count = 1, .strands = {*strand}};
    renewed.strands[0].origin = origin;
    return taint_new(flow->arena, &renewed);
}

static const Taint *substitute(Flow *flow, const OwnCall *call, const Strand *strand)
{
    const Taint *given =
        taint_pass(flow->arena, given_for(flow, call, strand->origin), node_first_line(call->node));
    if (given == NULL || (!strand->is_changed && strand_dangers(strand) == DANGERS_ALL))
        return given;
    const Taint *derived = taint_derive(flow->arena, given, strand_dangers(strand));
    return derived != NULL && strand->way != NULL
               ? taint_pass(flow->arena, derived, strand->way->line)
               : derived;
}

/* The summary's result, with the caller's values in place of the parameters. */
static const Taint *result_for(Flow *flow, const OwnCall *call, const Taint *result, bool is_member)
{
    if (result == NULL)
        return NULL;
    Taint shape = {result->parts, result->object, .lead = result->lead,
                   .is_structure = result->is_structure, .has_markup = result->has_markup};
    const Taint *value = taint_new(flow->arena, &shape);
    const Taint *own = is_member ? taint_flatten(flow->arena, result) : result;
    for (unsigned i = 0; own != NULL && i < own->count; i++) {
        const Strand *strand = &own->strands[i];
        bool is_parameter = strand->origin->function == call->summary;
        value =
            taint_join(flow->arena, value,
                       is_parameter ? substitute(flow, call, strand) : renew(flow, result, strand));
    }
    const Field *field = is_member ? NULL : result->fields;
    for (size_t i = 0; field != NULL && i < PARAMETER_LIMIT; i++, field = field->earlier)
        value = taint_with_member(flow->arena, value, field->key, field->position,
                                  result_for(flow, call, field->taint, true));
    return value;
}

bool flow_call_own(Flow *flow, const char *name, TSNode node, const Taint *arguments,
                   const Taint **result)
{
    string_map_add(flow->called, name);
    OwnCall call = {node, g_tree_lookup(flow->summaries, name), arguments};
    bool is_known = call.summary != NULL;
    for (*result = NULL; call.summary != NULL; call.summary = call.summary->namesake) {
        pass_to_sinks(flow, &call);
        *result =
            taint_join(flow->arena, *result, result_for(flow, &call, call.summary->result, false));
        for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
            const Origin *parameter = call.summary->parameters[i];
            if (parameter != NULL && parameter->checked != 0)
                taint_check(flow->arena, given_for(flow, &call, parameter), parameter->checked);
        }
    }
    return is_known;
}
