/* One walk over a file, which gives each expression its taint as it leaves it. A call of a function
 * of the file uses that function's summary, so no body is read once for each of its callers. */
#pragma once

#include "checks/risky/code/candidates.h"
#include "checks/risky/flow/effects.h"
#include "checks/risky/flow/environment.h"
#include "checks/risky/flow/members.h"
#include "checks/risky/web/header.h"

/* A value at a sink. */
typedef struct {
    const Hazard *hazard;
    Dangers danger;
    const char *subject;
    unsigned first_line, last_line;
    uint32_t byte;
    Origin *origin;
    const Way *way;
} Arrival;

enum { PARAMETER_LIMIT = 16, ARRIVAL_LIMIT = 16 };

/* What a function does with its parameters. */
struct Summary {
    Summary *outer;
    const char *name; /* NULL if it has none */
    uint32_t start;
    Blob header;
    Origin *globals; /* holds what it reads of a request object that is no parameter */
    Origin *parameters[PARAMETER_LIMIT];
    const Taint *result;
    Arrival *arrivals[ARRIVAL_LIMIT];
    Summary *namesake; /* an overload, or another class's method */
};

/* A node that the walk has left, below one that it is still in. */
typedef struct {
    TSNode node;
    const Taint *taint;
    bool is_unread; /* a name, which may yet turn out to be no variable */
} Result;

typedef struct {
    size_t first_result;
    uint32_t reach; /* where the branch around the node ends */
} Frame;

typedef struct {
    const Syntax *syntax;
    const FlowTable *table;
    Arena *arena;
    GPtrArray *sources, *sinks; /* Candidate */
    bool follows_sql;
    GTree *callees;   /* Callee, by dotted name */
    GTree *summaries; /* by name */
    GTree *owners;    /* the names of the file's own objects, and of its classes with their bases */
    guint8 *kinds;    /* NodeKind by grammar symbol, filled as they are asked for */

    /* These start anew with each walk. */
    Environment *environment;
    Nodes *trail;
    GArray *frames, *results;
    Decorators decorators;
    Summary *function;
    GTree *called;     /* the names of the functions that calls have looked for */
    bool is_unsettled; /* one of them has changed since */
    GTree *arrivals;   /* of request data and of built SQL */
} Flow;

static inline Trail flow_trail(const Flow *flow)
{
    return (Trail){(TSNode *)flow->trail->data, flow->trail->len};
}

static inline Frame *flow_frame(const Flow *flow, size_t steps_up)
{
    return &g_array_index(flow->frames, Frame, flow->frames->len - 1 - steps_up);
}

/* nodes.c */

/* What the shapes do not tell of a node. */
typedef enum {
    KIND_UNKNOWN,
    KIND_PLAIN,
    KIND_BRANCHES, /* each child may or may not run */
    KIND_NO_VALUE,
    KIND_NAME,
    KIND_TUPLE,
    KIND_SPREAD,
    KIND_COMPARISON,
    KIND_UNARY,
    KIND_CAST,
    KIND_SYMBOL,
} NodeKind;
NodeKind flow_kind(const Flow *flow, TSNode node);
bool flow_is_name(const Flow *flow, TSNode node);
bool flow_starts_like(const Flow *flow, TSNode node, const GRegex *regex);
/* The key that an index or an argument gives; with `is_spelled`, a plain name is one too. */
Key flow_key(Flow *flow, TSNode key, bool is_spelled, TSNode whole);

/* expressions.c */

/* The taint of the node being left, from those of its children. */
const Taint *flow_evaluate(Flow *flow, TSNode node);
const Taint *flow_evaluate_list(Flow *flow);
const Taint *flow_read(Flow *flow, Result *result);
/* The taint of a child that has been left, of the node so many steps up. */
const Taint *flow_child(Flow *flow, TSNode child, size_t steps_up);

/* variables.c */

/* The taint of a variable, or of a member of one. */
const Taint *flow_look_up(Flow *flow, TSNode node);
void flow_assign(Flow *flow, TSNode target, const Taint *taint, Write write);

/* sources.c */

const Taint *flow_source_of_reference(Flow *flow, TSNode node, const char *last_word);
const Taint *flow_source_of_parameter(Flow *flow, TSNode parameter, const char *name);
const Taint *flow_enter_source(Flow *flow, const Source *source, TSNode node, const char *name);

/* sinks.c */

/* Adds the patterns for a shell, code or SQL that is not constant as sinks. */
void flow_adopt_patterns(Flow *flow, const GPtrArray *patterns);
/* The sinks of one kind that go by a dotted name, as Candidate. The caller frees the list. */
GPtrArray *flow_sinks_named(const Flow *flow, SiteKind kind, const char *name);
void flow_sink_call(Flow *flow, const GPtrArray *sinks, const char *name, const Taint *receiver,
                    const Taint *arguments);
void flow_sink_setting(Flow *flow, const Taint *value);
void flow_sink_result(Flow *flow, const Taint *value);
/* Notes each strand of the value that is dangerous at `sink`. */
void flow_arrive(Flow *flow, const Arrival *sink, const Taint *value);
/* Adds a strand if the expression builds SQL from a string. */
const Taint *flow_mark_built_sql(Flow *flow, TSNode expression, const Taint *taint);

/* functions.c */

/* Both are for the node being visited. The second gives what a callback returns. */
void flow_enter_function(Flow *flow);
const Taint *flow_leave_function(Flow *flow);
void flow_return(Flow *flow, TSNode expression, const Taint *value);
/* False if the file has no function of that name. */
bool flow_call_own(Flow *flow, const char *name, TSNode node, const Taint *arguments,
                   const Taint **result);

/* calls.c */

typedef struct {
    TSNode node;
    const char *name;
    Key method;
    const Taint *receiver, *arguments;
} Call;

static inline const Taint *argument_at(const Call *call, int position)
{
    const Field *field = taint_field(call->arguments, NULL, position);
    return field != NULL ? field->taint : NULL;
}

typedef struct Callee Callee;
void callee_free(void *callee);
const Taint *flow_call(Flow *flow, TSNode node);
/* What the call so many steps up is made on. */
const Taint *flow_receiver(Flow *flow, size_t steps_up);

/* checks.c */

void flow_check_by_call(Flow *flow, const Call *call, const Effect *effect);
/* For the comparison being left, whose operator is `sign`. */
void flow_check_by_operator(Flow *flow, const char *sign, const Result *left, const Result *right);
/* For the member or index being left. */
void flow_check_by_access(Flow *flow, const Taint *whole, const Key *key);
