#include "checks/shortcuts/model/conditions.h"

#include "checks/shortcuts/model/reader.h"
#include "gate/base/regex.h"

#define KEYWORDS                                                                                   \
    STRINGS("not", "and", "or", "in", "is", "typeof", "instanceof", "new", "await", "let", "as",   \
            "self", "this", "assert", "sizeof", "int", "str", "float", "bool", "list", "dict")
#define ACCESSORS STRINGS(".", "->", "::", "?.", "&.", "?->")
#define REFUSING_CALL                                                                              \
    "\\bForbid\\(|(?i)(status|code|WriteHeader|writeHead|JSON)\\w*[(=:]+4\\d\\d\\b|,4\\d\\d\\)?$|" \
    "http\\.Error\\(|forbidden|unauthori[sz]ed|bad_?request|unprocessable|denied|\\breject\\(|"    \
    "redirect\\w*[( ].*(login|sign_?in)|\\b(next|callback|cb|done)\\((new )?\\w*error\\("
#define ERROR_VALUE                                                                                \
    "\\bErr\\(|errors\\.New|Errorf\\(|\\b[eE]rr[A-Z]|Error[({]|\\berrors?\"?(:|=>)|^-?E[A-Z]{3,}$" \
    "|"                                                                                            \
    "_ERR|ERR(OR)?_|\\b[fF]ail(ure)?\\("

void condition_free(void *data)
{
    Condition *condition = data;
    g_free(condition->code);
    g_free(condition->refusal);
    g_tree_unref(condition->paths);
    g_tree_unref(condition->roots);
    g_tree_unref(condition->literals);
    g_free(condition);
}

/* Reads `a.b.c`, which starts at `first`, and gives its last token. A method is no part of it. */
static size_t read_path(Condition *condition, const Tokens *tokens, size_t first)
{
    size_t last = first;
    while (token_is(tokens_at(tokens, last + 1), ACCESSORS) &&
           tokens_at(tokens, last + 2)->kind == TOKEN_WORD)
        last += 2;
    bool is_called = token_is(tokens_at(tokens, last + 1), STRINGS("(", "!"));
    if ((is_called && last == first) ||
        (last == first && token_is(tokens_at(tokens, first), KEYWORDS)))
        return last;
    g_autofree char *path = tokens_code(tokens, first, is_called ? last - 1 : last + 1);
    if (!strings_contain(KEYWORDS, path))
        string_map_add(condition->paths, path);
    if (!token_is(tokens_at(tokens, first), KEYWORDS))
        string_map_add(condition->roots, tokens_at(tokens, first)->text);
    return last;
}

void condition_read_terms(Condition *condition, const Tokens *tokens, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const Token *token = tokens_at(tokens, i);
        if (token->kind == TOKEN_TEMPLATE) {
            regex_collect(REGEX("[${](\\w+)"), token->text, condition->paths);
            regex_collect(REGEX("[${](\\w+)"), token->text, condition->roots);
        } else if (token->kind >= TOKEN_NUMBER) {
            string_map_add(condition->literals, token->text);
        } else if (token_is_name(token) && !token_is(tokens_at(tokens, i - 1), ACCESSORS)) {
            i = read_path(condition, tokens, i);
        }
    }
}

Condition *conditions_add(const Place *place, ConditionKind kind, Outcome outcome, const char *code)
{
    TSNode node = trail_up(place->trail, 0);
    Condition *condition = g_new(Condition, 1);
    *condition = (Condition){kind,
                             outcome,
                             g_strdup(code),
                             NULL,
                             string_map_new(NULL),
                             string_map_new(NULL),
                             string_map_new(NULL),
                             node_first_line(node),
                             node_last_line(node)};
    g_ptr_array_add(place->function->conditions, condition);
    return condition;
}

static bool is_never(const char *code)
{
    return pattern_finds("(^|&&|\\band )\\(*(false|False|0)\\)*($|&&| and\\b)", code);
}

bool branch_is_dead(const Branch *branch)
{
    g_autofree char *code = tokens_code(branch->condition, 0, branch->condition->len);
    return !branch->is_arm && !branch->is_negated &&
           clause_end(branch->condition, 0, JOINTS_OR) == branch->condition->len && is_never(code);
}

void conditions_add_clauses(const Place *place, const Tokens *tokens, bool demands, Outcome outcome,
                            const char *refusal)
{
    for (size_t first = 0, end; first < tokens->len; first = end + 1) {
        end = clause_end(tokens, first, demands ? STRINGS("&&", "and") : JOINTS_OR);
        g_autofree char *whole = tokens_code(tokens, first, end);
        g_autofree char *spaced = regex_replace(REGEX("(?<=\\w)[()]++(?=\\w)"), whole, " ");
        g_autofree char *code = regex_remove(REGEX("[()]"), spaced);
        if (demands ? pattern_finds("(^|\\|\\||\\bor )[tT]rue($|\\|\\|| or\\b)", code)
                    : is_never(code))
            continue;
        Condition *condition = conditions_add(place, CONDITION_CLAUSE, outcome, code);
        condition->refusal = g_strdup(refusal);
        condition_read_terms(condition, tokens, first, end);
    }
}

/* `return false` and the like refuse only after a question of range or of permission. */
static bool refuses(const Step *step, const char *question)
{
    g_autofree char *value = step_value(step);
    if (step->kind == STEP_THROW)
        return !pattern_finds("^(raise|throw)( e\\w{0,2})?$|NotImplemented|unreachable|"
                              "StopIteration|[eE]xit[( ]?0?\\)?$",
                              step->code);
    /* The failure of a system call is passed on, which says nothing about the input. */
    if (pattern_finds("GetLastError\\(|^[^=]*\\berrno\\)*$", value))
        return false;
    if (pattern_finds("^goto \\w*(err|fail|invalid|bad)", step->code))
        return pattern_finds("(?<![-=])[<>](?!=?0$)", question);
    if (step->kind == STEP_LOG || node_exists(node_field(step->node, "condition")))
        return false;
    if (pattern_finds(REFUSING_CALL, step->code) ||
        (step->kind != STEP_ASSIGN && pattern_finds(ERROR_VALUE, value) &&
         (step->kind == STEP_RETURN || g_str_has_prefix(value, "Err("))))
        return true;
    if (step->kind != STEP_RETURN || step->value == 0)
        return false;
    return pattern_finds(PERMISSION_WORDS, question) && strstr(question, "==\"\"") == NULL
               ? pattern_finds("^(|[fF]alse|-1|NULL|null|None|nil)$", value)
               : pattern_finds("(?<![-=])[<>]", question) &&
                     pattern_finds("^((\\w+,)?[fF]alse|-\\d|NULL)$", value);
}

static Outcome outcome_of(const Steps *steps, const char *question, const char **refusal)
{
    const Step *last = steps_last(steps);
    const Step *before = list_at(steps, (size_t)steps->len - 2);
    if (last != NULL && before != NULL && text_equal(last->code, "return") &&
        refuses(before, question))
        last = before;
    if (last != NULL && refuses(last, question)) {
        *refusal = last->code;
        return OUTCOME_REFUSES;
    }
    if (last != NULL && (last->kind == STEP_RETURN || last->kind == STEP_THROW ||
                         last->kind == STEP_SKIP || g_str_has_prefix(last->code, "goto ")))
        return OUTCOME_LEAVES;
    return steps_are_idle(steps) ? OUTCOME_NONE : OUTCOME_OTHER;
}

void conditions_add_error(const Place *place, TSNode statement, Outcome outcome)
{
    g_autofree char *code = syntax_code(place->syntax, statement);
    g_autofree char *callee =
        regex_capture(outcome == OUTCOME_NONE ? REGEX("^(?:[\\w.]+,)*_:?=([\\w.]+)\\(")
                                              : REGEX("^(?:[\\w.]+,)*err:?=([\\w.]+)\\("),
                      code);
    if (callee != NULL)
        conditions_add(place, CONDITION_ERROR, outcome, callee);
}

/* What runs if the condition does not hold: the `else`, or what follows a branch that returns. */
static Steps *steps_otherwise(const Place *place, const Branch *branch, Outcome then)
{
    TSNode node = trail_up(place->trail, 0);
    bool follows = !node_exists(branch->otherwise) && then == OUTCOME_LEAVES;
    return steps_of(place->syntax, follows ? ts_node_next_named_sibling(node) : branch->otherwise);
}

void conditions_read_branch(const Place *place, const Branch *branch)
{
    TSNode node = trail_up(place->trail, 0);
    if (branch->is_arm) {
        g_autoptr(Tokens) subject = tokens_of(place->syntax, branch->test);
        conditions_add_clauses(place, subject->len > 0 ? subject : branch->condition, false,
                               OUTCOME_LEAVES, NULL);
        return;
    }
    g_autofree char *question = tokens_code(branch->condition, 0, branch->condition->len);
    if (text_equal(question, "err!=nil")) {
        TSNode start = node_field(node, "initializer");
        conditions_add_error(place, node_exists(start) ? start : ts_node_prev_named_sibling(node),
                             OUTCOME_REFUSES);
        return;
    }
    const char *refusal = NULL;
    g_autoptr(Steps) then = steps_of_all(place->syntax, branch->then);
    Outcome outcome = outcome_of(then, question, &refusal);
    g_autoptr(Steps) otherwise = steps_otherwise(place, branch, outcome);
    bool else_refuses =
        outcome != OUTCOME_REFUSES && outcome_of(otherwise, "", &refusal) == OUTCOME_REFUSES;
    if (outcome == OUTCOME_NONE && node_exists(branch->otherwise))
        outcome = OUTCOME_OTHER;
    const GPtrArray *conditions = place->function->conditions;
    guint known = conditions->len;
    conditions_add_clauses(place, branch->condition, else_refuses != branch->is_negated,
                           else_refuses ? OUTCOME_REFUSES : outcome, refusal);
    for (guint i = known; i < conditions->len; i++)
        ((Condition *)conditions->pdata[i])->is_exception =
            else_refuses && !node_exists(branch->otherwise);
}
