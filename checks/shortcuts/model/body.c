/* Whether a function's body does any work, and what its comments admit. */
#include "checks/shortcuts/model/reader.h"

#include "gate/base/regex.h"

enum { REMARKS_LIMIT = 4096, LINES_ABOVE_LIMIT = 12 };

#define UNIMPLEMENTED                                                                              \
    "^(return )?(todo!|unimplemented!|TODO\\()|NotImplemented(Error|Exception)|"                   \
    "(?i)\\b(not[ _]?(yet[ _])?implemented|unimplemented|implement me|to be implemented)|"         \
    "(?-i)\"(TODO|todo\"|stub\")|ErrNotImplemented"
/* Said of working code, these admit that it only acts as if. */
#define ADMISSION                                                                                  \
    "(?i)\\bin (a|the) (real|actual|full|production|complete|proper)(-world)? (implementation|"    \
    "app(lication)?|system|version)\\b|\\bin production,? (this|we|you)('d| would)\\b|"            \
    "\\b(real|actual) implementation (would|will|goes|should)\\b|"                                 \
    "\\b(placeholder|dummy|stub|mock|fake) (implementation|logic)\\b|"                             \
    "\\b(simulate[ds]?|pretend|fake|mock)\\b[^\\n]{0,60}\\bfor now\\b|"                            \
    "\\bfor now,? (just |we )*(simulate|pretend|fake|return (a |some )?(mock|fake|dummy|hard))"

static void add_remark(Function *function, Blob text)
{
    if (function->remarks->len < REMARKS_LIMIT)
        g_string_append_printf(function->remarks, "%.*s\n", (int)MIN(text.size, REMARKS_LIMIT),
                               text.bytes);
}

static void read_comments_above(const Place *place)
{
    unsigned first = place->function->first_line;
    for (unsigned line = first - 1; line > 0 && first - line <= LINES_ABOVE_LIMIT; line--) {
        Blob text = version_span(place->version, line, line);
        if (!pattern_finds_in_blob("^\\s*(#|//|/?\\*)", &text))
            break;
        add_remark(place->function, text);
    }
}

static bool names_any(const Blob *text, GTree *names)
{
    for (Blob word = {0}; words_next(text, &word);) {
        g_autofree char *name = g_strndup(word.bytes, word.size);
        if (string_map_has(names, name))
            return true;
    }
    return false;
}

/* The step that decides the result: the only one, one before dead code, or `x = 0; return x`. */
static const Step *deciding_step(const Steps *steps)
{
    const Step *first = list_at(steps, 0);
    if (first != NULL && first->kind == STEP_RETURN && first->value == 1)
        return first;
    if (steps->len != 2 || first->kind != STEP_ASSIGN || steps_last(steps)->kind != STEP_RETURN)
        return steps_only(steps);
    g_autofree char *value = step_value(steps_last(steps));
    return text_equal(value, tokens_at(first->tokens, first->value - 2)->text) ? first : NULL;
}

static BodyKind classify(const Steps *steps, GTree *inputs, char **result)
{
    if (steps_are_idle(steps))
        return BODY_EMPTY;
    const Step *step = deciding_step(steps);
    if (step == NULL || (step->kind == STEP_ASSIGN && step == steps_last(steps)))
        return BODY_WORKS;
    *result = step_value(step);
    if ((step->kind == STEP_THROW ||
         (step->kind != STEP_ASSIGN &&
          pattern_finds("^((nil|\\w+|\"\"),)*(Err|errors\\.|fmt\\.E|Promise\\.reject)",
                        *result))) &&
        pattern_finds(UNIMPLEMENTED, step->code))
        return BODY_UNIMPLEMENTED;
    if (step->kind == STEP_THROW)
        return BODY_WORKS;
    if (step->kind != STEP_OTHER && step->constancy != VALUE_VARIES)
        return **result != '\0' ? BODY_CONSTANT : BODY_EMPTY;
    g_autofree char *echoed = regex_capture(REGEX("^(?:Ok\\()?(\\w+)\\)?(?:,nil)?$"), *result);
    return echoed != NULL && string_map_has(inputs, echoed) ? BODY_ECHO : BODY_WORKS;
}

void body_read(const Place *place)
{
    Function *function = place->function;
    TSNode node = trail_up(place->trail, 0);
    TSNode body = node_body(node);
    /* Only Ruby has no node for an empty body. */
    if (!node_exists(body) && !node_is(node, "method") && !node_is(node, "singleton_method"))
        return;
    g_autoptr(Steps) steps = steps_of(place->syntax, body);
    g_autoptr(GTree) inputs = function_inputs(function);
    function->body = classify(steps, inputs, &function->result);
    FOR_EACH(const Step, step, steps) {
        Blob code = blob_of_string("", step->code);
        function->uses_input |= step->kind != STEP_NOTHING && names_any(&code, inputs);
        if (function->body != BODY_WORKS && step->kind == STEP_LOG)
            add_remark(function, code);
        if (step->kind == STEP_RETURN && step->value == 1)
            break;
    }
    if (function->body != BODY_WORKS)
        read_comments_above(place);
}

static bool is_remark(const Place *place, TSNode node)
{
    return ts_node_is_extra(node) ? !ts_node_is_error(node)
                                  : node_is(node, "string") &&
                                        node_is(trail_up(place->trail, 1), "expression_statement");
}

void body_read_node(const Place *place)
{
    Function *function = place->function;
    TSNode node = trail_up(place->trail, 0);
    if (function->item == NULL && *function->key == '\0')
        return;
    Blob text = node_source(node, place->syntax->text);
    bool admits = false;
    if (is_remark(place, node)) {
        add_remark(function, text);
        admits = pattern_finds_in_blob(ADMISSION, &text);
    } else if (node_is(node, "macro_invocation") || node_is(node, "call_expression")) {
        /* Go's `context.TODO()` starts with its package. */
        admits = syntax_spells(place->syntax, node_first_child(node), STRINGS("todo", "TODO")) &&
                 pattern_finds_in("^(todo!|TODO\\()", text.bytes, MIN(text.size, strlen("todo!")));
    }
    if (admits && function->admission == 0 &&
        version_changes(place->version, node_first_line(node), node_last_line(node)))
        function->admission = node_first_line(node);
}
