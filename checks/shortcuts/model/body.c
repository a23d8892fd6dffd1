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

#define WAITS "^(await )?(([\\w.:]*[.:])?([sS]leep|[dD]elay)\\(|new Promise\\(.{0,20}setTimeout\\()"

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

/* Whether the value is only put together from constants and `names`, without a call or operator. */
static bool is_assembled(const Step *step, GTree *names)
{
    bool is_bare = step->value == 0 && step->kind == STEP_OTHER;
    if (step->kind != STEP_RETURN && !is_bare)
        return false;
    for (size_t i = step->value; i < step->tokens->len; i++) {
        const Token *token = tokens_at(step->tokens, i);
        const Token *next = tokens_at(step->tokens, i + 1);
        if (token->kind == TOKEN_TEMPLATE && g_tree_nnodes(names) == 0)
            return false;
        bool is_fixed = token_is(next, STRINGS(":", "{")) || token_is(token, STRINGS("Ok", "Some"));
        if (token->kind == TOKEN_SIGN
                ? !token_is(token, STRINGS("(", ")", "{", "}", "[", "]", ",", ":", "=>", "&"))
                : token_is_name(token) && !is_fixed &&
                      (!string_map_has(names, token->text) ||
                       token_is(next, STRINGS("(", "[", "&"))))
            return false;
    }
    return true;
}

/* The step that decides the result. Before it stand at most logging, waits and constants, whose
 * variables join `locals`. What follows a `return` is dead. */
static const Step *deciding_step(const Steps *steps, GTree *locals)
{
    FOR_EACH(const Step, step, steps) {
        if (step->kind == STEP_RETURN && step->value == 1)
            return step;
        if (step->kind == STEP_ASSIGN && step->constancy != VALUE_VARIES &&
            pattern_finds("^(\\w+ )*\\w+:?=", step->code))
            string_map_add(locals, tokens_at(step->tokens, step->value - 2)->text);
        else if (step->kind != STEP_LOG && step->kind != STEP_NOTHING &&
                 !pattern_finds(WAITS, step->code))
            return step == steps_last(steps) ? step : NULL;
    }
    return NULL;
}

static bool is_unimplemented(const Step *step, const char *value)
{
    return (step->kind == STEP_THROW ||
            pattern_finds("^((nil|\\w+|\"\"),)*(Err|errors\\.|fmt\\.E|Promise\\.reject)", value)) &&
           pattern_finds(UNIMPLEMENTED, step->code);
}

static BodyKind classify(const Steps *steps, GTree *inputs, char **result)
{
    if (steps_are_idle(steps))
        return BODY_EMPTY;
    g_autoptr(GTree) locals = string_map_new(NULL);
    const Step *step = deciding_step(steps, locals);
    if (step == NULL || step->kind == STEP_ASSIGN)
        return BODY_WORKS;
    *result = step_value(step);
    if (is_unimplemented(step, *result))
        return BODY_UNIMPLEMENTED;
    /* A variable that is set and not returned may belong to the code around the function. */
    if (g_tree_nnodes(locals) > 0 && !names_any(&(Blob){"", *result, strlen(*result)}, locals))
        return BODY_WORKS;
    if (step->kind == STEP_RETURN && step->constancy != VALUE_VARIES)
        return **result != '\0' ? BODY_CONSTANT : BODY_EMPTY;
    if (is_assembled(step, locals))
        return BODY_CONSTANT;
    FOR_EACH_NODE(node, inputs)
        string_map_add(locals, g_tree_node_key(node));
    return is_assembled(step, locals) ? BODY_ECHO : BODY_WORKS;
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
    /* What the parser gave up on, such as an `#ifdef` within a statement, may be the work. */
    function->body =
        ts_node_has_error(node) ? BODY_WORKS : classify(steps, inputs, &function->result);
    FOR_EACH(const Step, step, steps) {
        Blob code = blob_of_string("", step->code);
        function->uses_input |= step->kind != STEP_NOTHING && names_any(&code, inputs);
        function->logs |= step->kind == STEP_LOG;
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

/* Whether the comment promises the real work, where the function ends with a constant instead. */
static bool excuses_constant(const Place *place, TSNode comment, const Blob *text)
{
    if (!pattern_finds_in_blob(
            "(?i)\\b(TODO|FIXME)\\W+(actually |implement|replace with)|\\bplaceholder\\b|"
            "\\b(always|assume|just return)\\b.*\\bfor now\\b|\\bfor now,? (always|assume|just "
            "return)",
            text))
        return false;
    TSNode next = ts_node_next_named_sibling(comment);
    g_autoptr(Steps) steps = steps_of(place->syntax, next);
    const Step *step = steps_only(steps);
    return step != NULL && step->kind == STEP_RETURN &&
           (step->constancy == VALUE_LITERAL ||
            pattern_finds("^return (Math\\.random|random\\.\\w+|rand\\.\\w+)\\(", step->code)) &&
           step->tokens->len > 1 && !token_is_null(tokens_at(step->tokens, 1)) &&
           node_last_line(next) + 1 >= place->function->last_line;
}

/* `res.status(200).json({ok: true})` */
static bool sends_constant(const Step *step)
{
    const Tokens *tokens = step->tokens;
    if (!pattern_finds(
            "^(return )?(res|reply|w|c|ctx)\\.(?i:json|send|status|end|write|text|string)",
            step->code))
        return false;
    for (size_t i = step->value + 1; i < tokens->len; i++) {
        const Token *token = tokens_at(tokens, i);
        if (token->kind == TOKEN_TEMPLATE ||
            (token_is_name(token) && !token_is(token, STRINGS("http", "gin")) &&
             !token_is(tokens_at(tokens, i - 1), STRINGS(".")) &&
             !token_is(tokens_at(tokens, i + 1), STRINGS(":"))))
            return false;
    }
    return true;
}

/* The whole body of a request's handler is a fixed response, and says that more is to come. */
static bool is_hollow_handler(const Place *place, TSNode body, const Blob *text)
{
    Role role = syntax_role(place->syntax, trail_up(place->trail, 1));
    if ((role != ROLE_FUNCTION && role != ROLE_METHOD) || text->size > REMARKS_LIMIT ||
        !pattern_finds_in_blob("\\b(TODO|FIXME)\\b|(?i)\\bfor now\\b|\\bnot (yet )?implemented",
                               text))
        return false;
    g_autoptr(Steps) steps = steps_of(place->syntax, body);
    return steps_only(steps) != NULL && sends_constant(steps_only(steps));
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
        admits = pattern_finds_in_blob(ADMISSION, &text) || excuses_constant(place, node, &text);
    } else if (node_is(node, "macro_invocation") || node_is(node, "call_expression")) {
        /* Go's `context.TODO()` starts with its package. */
        admits = syntax_spells(place->syntax, node_first_child(node), STRINGS("todo", "TODO")) &&
                 pattern_finds_in("^(todo!|TODO\\()", text.bytes, MIN(text.size, strlen("todo!")));
    } else if (node_is_block(node)) {
        admits = is_hollow_handler(place, node, &text);
    }
    for (unsigned line = node_first_line(node);
         admits && function->admission == 0 && line <= node_last_line(node); line++)
        function->admission = version_changes(place->version, line, line) ? line : 0;
}
