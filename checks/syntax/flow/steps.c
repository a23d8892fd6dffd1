#include "checks/syntax/flow/steps.h"

#include "gate/base/regex.h"

enum { BLOCKS_DEPTH_LIMIT = 4 };

#define NOTHING                                                                                    \
    "^(pass|\\.\\.\\.|:|\\(\\)|Unit|del [\\w,]+|(let )?_(,_)*=[\\w,()&]+|\\(void\\)\\w+|"          \
    "void \\w+|\\w*UNUSED\\(\\w+\\))$"
#define THROWS                                                                                     \
    "^(return )?((raise|throw|bail|unreachable|todo|unimplemented|TODO)\\b|"                       \
    "((sys|os|process|System|Environment|std::process|flask)(\\.|::))?"                            \
    "_?(panic|abort|[eE]xit|exitProcess|die|fail|fatal|errx?)([ (!]|(?<=exit|abort|die)$)|"        \
    "error\\(|\\w*log\\w*\\.(Fatal|Panic))"
#define LOGS                                                                                       \
    "(?i)^(([\\w@]+(\\(\\w*\\))?(\\.|->|::))*(@?_*(s?log|\\w*logger|logging|console|warnings|"     \
    "traceback|tracing|selflog|debug|trace))(\\([^()]*\\))?(\\.|->|::)[\\w.]+|"                    \
    "e?print(ln|f|_r)?|f?puts|fprintf|perror|echo|error_log|log(_\\w+)?|debug|info|warn|trace|"    \
    "error(?=!)|fmt\\.f?print\\w*|System\\.(out|err)\\.\\w+|(sys|process)\\.stderr\\.write|"       \
    "click\\.echo|\\w+\\.printStackTrace)[ (!]"

bool node_is_block(TSNode node)
{
    return node_exists(node) && ts_node_is_named(node) &&
           strings_contain(STRINGS("block", "statement_block", "compound_statement",
                                   "statement_list", "body_statement", "then", "else",
                                   "else_clause", "function_body", "arrow_expression_clause",
                                   "constructor_body"),
                           ts_node_type(node));
}

TSNode node_body(TSNode node)
{
    TSNode body = node_field(node, "body");
    if (node_exists(body))
        return body;
    g_autoptr(Nodes) children = node_children(node);
    TSNode last = nodes_at(children, children->len - 1);
    return node_is_block(last) ? last : NO_NODE;
}

static void step_free(void *data)
{
    Step *step = data;
    g_array_unref(step->tokens);
    g_free(step->code);
    g_free(step);
}

/* The token after the `=` of `a.b[c] = ...` or `let a: T = ...`, or 0. */
static size_t find_assigned(const Tokens *tokens)
{
    for (size_t i = 0; i < tokens->len; i++) {
        const Token *token = tokens_at(tokens, i);
        if (token_is(token, STRINGS("=", ":=")))
            return i + 1;
        if (token_is(token, STRINGS("(", "{", "if", "for", "while", "try", "with", "def")))
            break;
    }
    return 0;
}

/* `Point(3, 4)`. As a statement of its own, it would be a call in Go or C#. */
static bool builds_object(const Step *step)
{
    const Tokens *tokens = step->tokens;
    return pattern_finds("^([A-Z]|(date|datetime|timedelta|complex|frozenset)$)",
                         tokens_at(tokens, step->value)->text) &&
           token_is(tokens_at(tokens, step->value + 1), STRINGS("(")) &&
           tokens->len > step->value + 3 &&
           tokens_constancy(tokens, step->value + 1, tokens->len) == VALUE_LITERAL;
}

static StepKind classify(Step *step)
{
    const Token *first = tokens_at(step->tokens, 0);
    if (pattern_finds(NOTHING, step->code))
        return STEP_NOTHING;
    if (token_is(first, STRINGS("continue", "break", "next")) && step->tokens->len == 1)
        return STEP_SKIP;
    step->value = token_is(first, STRINGS("return", "yield")) ? 1 : find_assigned(step->tokens);
    if (step->value <= 1 && pattern_finds(THROWS, step->code))
        return STEP_THROW;
    if (step->value == 0 && pattern_finds(LOGS, step->code))
        return STEP_LOG;
    step->constancy = tokens_constancy(step->tokens, step->value, step->tokens->len);
    if (step->value > 0 && step->constancy == VALUE_VARIES && builds_object(step))
        step->constancy = VALUE_NAMED;
    if (step->value > 0)
        return step->value == 1 ? STEP_RETURN : STEP_ASSIGN;
    return step->constancy != VALUE_VARIES ? STEP_RETURN : STEP_OTHER;
}

static void add_step(Steps *steps, const Syntax *syntax, TSNode node)
{
    Step *step = g_new(Step, 1);
    *step = (Step){.node = node, .tokens = tokens_of(syntax, node)};
    step->code = tokens_code(step->tokens, 0, step->tokens->len);
    if (node_exists(node))
        step->kind = classify(step);
    g_ptr_array_add(steps, step);
}

static bool is_docstring(const Syntax *syntax, TSNode node)
{
    return node_is(node, "expression_statement") && node_is(node_first_child(node), "string") &&
           syntax_role(syntax, node_first_child(node_first_child(node))) == ROLE_QUOTE;
}

static void flatten(const Syntax *syntax, TSNode node, Nodes *statements, unsigned depth)
{
    if (!node_is_block(node) || depth == BLOCKS_DEPTH_LIMIT) {
        if (node_exists(node) && !node_is(node, "empty_statement") && !is_docstring(syntax, node))
            g_array_append_val(statements, node);
        return;
    }
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children)
        flatten(syntax, child, statements, depth + 1);
}

static Steps *read_steps(const Syntax *syntax, const Nodes *statements)
{
    Steps *steps = g_ptr_array_new_with_free_func(step_free);
    for (size_t i = 0; i < statements->len; i++) {
        if (i < STEPS_LIMIT / 2 || i + STEPS_LIMIT / 2 >= statements->len)
            add_step(steps, syntax, nodes_at(statements, i));
        else if (i == STEPS_LIMIT / 2)
            add_step(steps, syntax, NO_NODE);
    }
    return steps;
}

Steps *steps_of(const Syntax *syntax, TSNode body)
{
    g_autoptr(Nodes) statements = node_children(NO_NODE);
    flatten(syntax, body, statements, 0);
    return read_steps(syntax, statements);
}

Steps *steps_of_all(const Syntax *syntax, const Nodes *bodies)
{
    g_autoptr(Nodes) statements = node_children(NO_NODE);
    FOR_EACH_TS_NODE(body, bodies)
        flatten(syntax, body, statements, 0);
    return read_steps(syntax, statements);
}

const Step *steps_last(const Steps *steps)
{
    return list_at(steps, (size_t)steps->len - 1);
}

static bool is_idle(const Step *step)
{
    return step->kind == STEP_NOTHING || step->kind == STEP_SKIP || step->kind == STEP_LOG;
}

const Step *steps_only(const Steps *steps)
{
    const Step *only = NULL;
    FOR_EACH(const Step, step, steps) {
        if (!is_idle(step) && only != NULL)
            return NULL;
        only = is_idle(step) ? only : step;
    }
    return only;
}

bool steps_are_idle(const Steps *steps)
{
    FOR_EACH(const Step, step, steps) {
        if (!is_idle(step))
            return false;
    }
    return true;
}

char *step_value(const Step *step)
{
    return tokens_code(step->tokens, step->value, step->tokens->len);
}
