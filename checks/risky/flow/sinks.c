/* Tells whether a call, a setting or a result is a sink, and notes what arrives there. */
#include "checks/risky/flow/flow.h"
#include "checks/syntax/bindings/values.h"
#include "gate/base/regex.h"

enum { OPTIONS_DEPTH_LIMIT = 2, OPTIONS_SEARCHED = 4, STATEMENT_LIMIT = 1000, ARGUMENT_LIMIT = 16 };

static const Sink *sink_of(const Candidate *candidate)
{
    return (const Sink *)candidate->pattern;
}

static const Hazard *hazard_of_pattern(const Pattern *pattern)
{
    Test *test = pattern->when[0].holds;
    if (test != is_dynamic && test != is_dynamic_text && test != is_built && test != is_built_sql)
        return NULL;
    switch (pattern->hazard->risk) {
    case RISK_SHELL:
        return &sink_shell;
    case RISK_EVAL:
        return &sink_code;
    case RISK_SQL:
        return &sink_sql;
    default:
        return NULL;
    }
}

void flow_adopt_patterns(Flow *flow, const GPtrArray *patterns)
{
    FOR_EACH(const Candidate, candidate, patterns) {
        const Pattern *pattern = candidate->pattern;
        if (pattern->on != ON_CALL || hazard_of_pattern(pattern) == NULL)
            continue;
        Sink *sink = ARENA_NEW(flow->arena, Sink, *pattern, pattern->when[0].operand);
        sink->pattern.hazard = hazard_of_pattern(pattern);
        sink->pattern.when[0] = (Condition){0};
        /* Such a pattern has names like `get`, which take SQL only if they are given some. */
        if (pattern->when[0].holds == is_built_sql) {
            sink->danger = DANGER_STATEMENT;
            flow->follows_sql = true;
        }
        g_ptr_array_add(flow->sinks,
                        ARENA_NEW(flow->arena, Candidate, &sink->pattern, candidate->name));
    }
}

const Taint *flow_mark_built_sql(Flow *flow, TSNode expression, const Taint *taint)
{
    Site site = {flow->syntax, ON_CALL, flow_trail(flow), expression};
    if (!flow->follows_sql || !node_exists(expression) || !is_built_sql(&site, expression, NULL))
        return taint;
    g_auto(Value) value = value_of(flow->syntax, expression);
    /* A statement that comes whole, with a constant as its fallback, was not built here. */
    if (!regex_finds(REGEX("[^\\n]" HOLE "|" HOLE "[^\\n]"), value.text->str))
        return taint;
    const char *statement =
        arena_take(flow->arena, g_strndup(value.text->str, MIN(value.text->len, STATEMENT_LIMIT)));
    Origin *origin = ARENA_NEW(flow->arena, Origin, FROM_BUILT_SQL, .key = statement);
    return taint_join(flow->arena, taint,
                      taint_of_origin(flow->arena, origin, &(Part){.dangers = DANGER_STATEMENT},
                                      node_first_line(expression)));
}

GPtrArray *flow_sinks_named(const Flow *flow, SiteKind kind, const char *name)
{
    GPtrArray *named = g_ptr_array_new();
    FOR_EACH(Candidate, candidate, flow->sinks) {
        if (candidate->pattern->on == kind && candidate_matches(candidate, flow->syntax, name))
            g_ptr_array_add(named, candidate);
    }
    return named;
}

static void note_for_callers(Flow *flow, const Arrival *arrival)
{
    Arrival **known = arrival->origin->function->arrivals;
    for (size_t i = 0; i < ARRIVAL_LIMIT; i++) {
        if (known[i] == NULL)
            known[i] = arena_copy(flow->arena, arrival, sizeof *arrival);
        if (known[i]->origin == arrival->origin && known[i]->danger == arrival->danger)
            return;
    }
}

static void note_finding(Flow *flow, const Arrival *arrival)
{
    const Origin *origin = arrival->origin;
    g_autofree char *key = g_strdup_printf("%010u %d %d %s", arrival->byte, arrival->hazard->risk,
                                           origin->kind, origin->label ?: origin->key);
    if (g_tree_nnodes(flow->arrivals) <= SCAN_HIT_LIMIT && !string_map_has(flow->arrivals, key))
        string_map_put(flow->arrivals, key, arena_copy(flow->arena, arrival, sizeof *arrival));
}

void flow_arrive(Flow *flow, const Arrival *sink, const Taint *value)
{
    bool takes_structure = (sink->danger & (DANGER_OPERATORS | DANGER(RISK_XML))) != 0;
    if (value == NULL || (value->is_structure && !takes_structure))
        return;
    value = taint_flatten(flow->arena, value);
    for (unsigned i = 0; value != NULL && i < value->count; i++) {
        if ((strand_dangers(&value->strands[i]) & sink->danger) == 0)
            continue;
        Arrival arrival = *sink;
        arrival.origin = value->strands[i].origin;
        arrival.way = way_append(flow->arena, value->strands[i].way, sink->way);
        (arrival.origin->kind == FROM_PARAMETER ? note_for_callers : note_finding)(flow, &arrival);
    }
}

static bool could_harm(Flow *flow, const Taint *value, Dangers danger)
{
    value = taint_flatten(flow->arena, value);
    for (unsigned i = 0; value != NULL && i < value->count; i++) {
        if ((strand_dangers(&value->strands[i]) & danger) != 0)
            return true;
    }
    return false;
}

static void offer(Flow *flow, const Candidate *candidate, const char *name, const Taint *value)
{
    const Sink *sink = sink_of(candidate);
    const Pattern *pattern = &sink->pattern;
    Dangers danger = sink->danger ?: DANGER(pattern->hazard->risk);
    if (!could_harm(flow, value, danger) || (sink->needs_markup && !value->has_markup))
        return;
    Site site = {flow->syntax, pattern->on, flow_trail(flow), trail_up(flow_trail(flow), 0)};
    if (!conditions_hold(pattern, &site))
        return;
    TSNode method = pattern->on == ON_CALL ? syntax_method(flow->syntax, site.node) : NO_NODE;
    TSNode place = node_exists(method) ? method : site.node;
    const char *subject = candidate_subject(candidate, name);
    Arrival arrival = {pattern->hazard,
                       danger,
                       arena_take(flow->arena, g_strdup(subject)),
                       node_first_line(place),
                       node_last_line(site.node),
                       ts_node_start_byte(place)};
    arrival.way = way_add(flow->arena, NULL, arrival.first_line);
    flow_arrive(flow, &arrival, value);
}

/* A keyword argument, or an entry of an object of options. */
static const Taint *find_keyword(const Taint *options, const char *keyword, unsigned depth)
{
    const Field *field = taint_field(options, keyword, NO_POSITION);
    for (int i = 0; field == NULL && depth < OPTIONS_DEPTH_LIMIT && i < OPTIONS_SEARCHED &&
                    taint_field(options, NULL, i) != NULL;
         i++) {
        const Taint *found = find_keyword(taint_field(options, NULL, i)->taint, keyword, depth + 1);
        if (found != NULL)
            return found;
    }
    return field != NULL ? field->taint : NULL;
}

/* All of them, as `printf` and `echo` write them. */
static const Taint *join_arguments(Flow *flow, const Taint *arguments)
{
    const Taint *text = NULL;
    for (int i = 0; i < ARGUMENT_LIMIT && taint_field(arguments, NULL, i) != NULL; i++) {
        const Taint *argument = taint_field(arguments, NULL, i)->taint;
        if (argument != NULL && argument->takes_no_text)
            break;
        text = taint_join(flow->arena, text, taint_flatten(flow->arena, argument));
    }
    return text;
}

static const Taint *choose_operand(Flow *flow, const char *choice, const Taint *receiver,
                                   const Taint *arguments)
{
    if (text_equal(choice, "receiver"))
        return receiver;
    if (text_equal(choice, "*"))
        return join_arguments(flow, arguments);

    if (!g_ascii_isdigit(choice[0]))
        return find_keyword(arguments, choice, 0);
    const Field *field = taint_field(arguments, NULL, g_ascii_digit_value(choice[0]));
    if (field != NULL && choice[1] == '.')
        field = taint_field(field->taint, NULL, g_ascii_digit_value(choice[2]));
    return field != NULL ? field->taint : NULL;
}

void flow_sink_call(Flow *flow, const GPtrArray *sinks, const char *name, const Taint *receiver,
                    const Taint *arguments)
{
    FOR_EACH(const Candidate, candidate, sinks) {
        g_auto(GStrv) choices = g_strsplit(sink_of(candidate)->operand, " ", -1);
        FOR_EACH_STRING(choice, choices)
            offer(flow, candidate, name, choose_operand(flow, choice, receiver, arguments));
    }
}

void flow_sink_setting(Flow *flow, const Taint *value)
{
    Site site;
    if (value == NULL || value->count == 0 || !site_at(&site, flow->syntax, flow_trail(flow)))
        return;
    g_autofree char *name = site_name(&site);
    g_autoptr(GPtrArray) sinks = flow_sinks_named(flow, ON_SETTING, name);
    FOR_EACH(const Candidate, candidate, sinks)
        offer(flow, candidate, name, value);
}

void flow_sink_result(Flow *flow, const Taint *value)
{
    const Blob *header = &flow->function->header;
    FOR_EACH(const Candidate, candidate, value != NULL ? flow->sinks : NULL) {
        if (candidate->pattern->on == ON_DEFINITION &&
            pattern_finds_in_blob(sink_of(candidate)->operand, header))
            offer(flow, candidate, "return", value);
    }
}
