/* Follows request data through a file, and reports where it reaches a sink. */
#include "checks/risky/flow/flow.h"
#include "checks/risky/hazards.h"
#include "checks/syntax/bundle.h"
#include "gate/base/path.h"

/* A function that is defined after its caller takes one more walk. */
enum { WALK_LIMIT = 5 };
#define MEMORY_LIMIT (128 * MIB)

/* A loop's variable has its value before the body runs. */
static void bind_loop_variable(Flow *flow, Result *left)
{
    TSNode loop = trail_up(flow_trail(flow), 0);
    if (syntax_role(flow->syntax, loop) != ROLE_LOOP ||
        !ts_node_eq(syntax_second(flow->syntax, loop), left->node))
        return;
    const Taint *items = flow_read(flow, left);
    bool is_alias = node_is(loop, "as_pattern");
    flow_assign(flow, syntax_first(flow->syntax, loop),
                is_alias ? items : taint_flatten(flow->arena, items),
                (Write){ts_node_end_byte(left->node), flow_frame(flow, 0)->reach});
}

/* Python names a comprehension's variable after its use, and a `switch` tests its value. */
static void look_ahead(Flow *flow, TSNode node)
{
    const char *type = ts_node_type(node);
    if (g_str_has_suffix(type, "switch_statement"))
        taint_check(flow->arena, flow_look_up(flow, node_field(node, "value")), DANGERS_OF_PLACE);
    if (!g_str_has_suffix(type, "_comprehension") && !text_equal(type, "generator_expression"))
        return;
    TSNode clause = node_child_of_type(node, "for_in_clause");
    flow_assign(flow, node_field(clause, "left"),
                taint_flatten(flow->arena, flow_look_up(flow, node_field(clause, "right"))),
                (Write){ts_node_start_byte(node), ts_node_end_byte(node)});
}

static void leave(Flow *flow)
{
    Result result = {trail_up(flow_trail(flow), 0)};
    if (role_is_function(syntax_role(flow->syntax, result.node)))
        result.taint = flow_leave_function(flow);
    else if (flow_is_name(flow, result.node))
        result.is_unread = true;
    else
        result.taint = flow_evaluate(flow, result.node);
    g_array_set_size(flow->results, flow_frame(flow, 0)->first_result);
    g_array_set_size(flow->frames, flow->frames->len - 1);
    g_array_set_size(flow->trail, flow->trail->len - 1);
    bind_loop_variable(flow, &result);
    if (!ts_node_is_extra(result.node))
        g_array_append_val(flow->results, result);
}

static bool enter(Trail trail, void *data)
{
    Flow *flow = data;
    if (flow->arena->size > MEMORY_LIMIT)
        return false;
    while (flow->trail->len >= trail.length)
        leave(flow);
    TSNode node = trail_up(trail, 0);
    Role role = syntax_role(flow->syntax, node);
    Frame frame = {flow->results->len, trail.length > 1 ? flow_frame(flow, 0)->reach : G_MAXUINT32};
    if (role_is_function(role) || flow_kind(flow, trail_up(trail, 1)) == KIND_BRANCHES)
        frame.reach = ts_node_end_byte(node);
    g_array_append_val(flow->trail, node);
    g_array_append_val(flow->frames, frame);
    decorators_note(&flow->decorators, flow->syntax, node);
    if (role_is_function(role))
        flow_enter_function(flow);
    if (role == ROLE_OTHER)
        look_ahead(flow, node);
    if (role == ROLE_TYPE || role == ROLE_CLASS) {
        g_autofree char *name = node_text(node_field(node, "name"), flow->syntax->text);
        string_map_put(flow->owners, name,
                       node_text(node_field(node, "superclasses"), flow->syntax->text));
    }
    return role != ROLE_PARAMETERS && role != ROLE_ATTRIBUTE && role != ROLE_STRING_TEXT &&
           !flow_is_name(flow, node);
}

static bool walk_once(Flow *flow, GError **error)
{
    g_autoptr(Nodes) trail = g_array_new(FALSE, FALSE, sizeof(TSNode));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_autoptr(GArray) results = g_array_sized_new(FALSE, FALSE, sizeof(Result), 1);
    g_autoptr(GTree) called = string_map_new(NULL);
    flow->trail = trail;
    flow->frames = frames;
    flow->results = results;
    flow->called = called;
    flow->is_unsettled = false;
    flow->decorators = (Decorators){0};
    flow->environment = environment_new(flow->arena);
    flow->function = ARENA_NEW(flow->arena, Summary, .header = blob_of_string("", ""));
    g_tree_remove_all(flow->arrivals);
    bool complete = syntax_walk(flow->syntax, enter, flow, error);
    if (complete && flow->arena->size > MEMORY_LIMIT)
        complete = fail(error, GATE_ERROR_LIMIT, "following its values took over %zu MiB of memory",
                        MEMORY_LIMIT / MIB);
    while (complete && trail->len > 0)
        leave(flow);
    g_clear_pointer(&flow->environment, environment_free);
    return complete;
}

/* A pattern has found the built statement if its helper is named like a driver's function. */
static bool is_reported_on_way(const Hits *hits, const Way *way)
{
    for (way = way->earlier; way != NULL; way = way->earlier) {
        FOR_EACH(const Hit, hit, hits) {
            if (hit->hazard->risk == RISK_SQL && hit->first_line == way->line && hit->way == NULL)
                return true;
        }
    }
    return false;
}

/* A hit is told by its source and its sink, so that a new name or step between them adds nothing.
 */
static void add_hit(Hits *hits, const Arrival *arrival)
{
    const Origin *origin = arrival->origin;
    bool is_request = origin->kind == FROM_REQUEST;
    if (!is_request && is_reported_on_way(hits, arrival->way))
        return;
    Hit *hit = hits_add(hits, is_request ? arrival->hazard : &hazard_sql, arrival->subject,
                        arrival->first_line);
    hit->last_line = arrival->last_line;
    hit->source = is_request ? g_strdelimit(g_strdup(origin->label), "`\r\n", ' ') : NULL;
    hit_describe_text(hit, origin->key);
    while ((origin = origin->whole) != NULL && origin->whole != NULL)
        hit_describe_text(hit, origin->key);
    hit->way = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (const Way *way = arrival->way; way != NULL; way = way->earlier)
        g_array_prepend_val(hit->way, way->line);
}

static void flow_clear(Flow *flow)
{
    g_clear_pointer(&flow->sources, g_ptr_array_unref);
    g_clear_pointer(&flow->sinks, g_ptr_array_unref);
    g_clear_pointer(&flow->callees, g_tree_unref);
    g_clear_pointer(&flow->summaries, g_tree_unref);
    g_clear_pointer(&flow->owners, g_tree_unref);
    g_clear_pointer(&flow->arrivals, g_tree_unref);
    g_clear_pointer(&flow->arena, arena_free);
    g_free(flow->kinds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flow, flow_clear)

/* False if the file's words rule out any way from a source to a sink. */
static bool choose_rows(Flow *flow, const Scan *scan)
{
    flow->sources = candidates_find(&flow->table->sources->pattern, sizeof(Source), scan->file);
    flow->sinks = flow->sources->len > 0
                      ? candidates_find(&flow->table->sinks->pattern, sizeof(Sink), scan->file)
                      : g_ptr_array_new();
    flow_adopt_patterns(flow, scan->candidates);
    return flow->follows_sql || (flow->sources->len > 0 && flow->sinks->len > 0);
}

static bool wants_flow(const char *path)
{
    return strchr(path_name(path), '.') == NULL || flow_table_of(language_of_path(path)) != NULL;
}

static bool scan_flow(Scan *scan, GError **error)
{
    const Language *language = language_of_file(scan->file);
    if (flow_table_of(language) == NULL)
        return true;
    g_auto(Flow) flow = {.table = flow_table_of(language), .arena = arena_new()};
    if (!choose_rows(&flow, scan) || file_is_bundle(scan->file))
        return true;
    flow.syntax = scan_variables(scan, error);
    if (flow.syntax == NULL)
        return false;
    flow.callees = string_map_new(callee_free);
    flow.summaries = string_map_new(NULL);
    flow.owners = string_map_new(g_free);
    flow.arrivals = string_map_new(NULL);
    flow.kinds = g_new0(guint8, ts_language_symbol_count(language->grammar()));
    bool complete = walk_once(&flow, error);
    for (unsigned walks = 1; complete && flow.is_unsettled && walks < WALK_LIMIT; walks++)
        complete = walk_once(&flow, error);
    FOR_EACH_NODE(node, flow.arrivals)
        add_hit(scan->hits, g_tree_node_value(node));
    return complete && scan_may_continue(scan, error);
}

const Scanner scanner_flow = {wants_flow, scan_flow};
