#include "checks/shortcuts/model/answers.h"

#include "checks/shortcuts/model/reader.h"
#include "gate/base/regex.h"

#define EQUALS                                                                                     \
    "^(===?|=|-eq|is|eql?\\??|(?i:\\w*equals?\\w*)|\\w*cmp|is_?close|starts_?[wW]ith\\??|"         \
    "HasPrefix)$"
#define AMONG "^(in|includes?\\??|[cC]ontains|has|in_array|matches)$"

static void add_number(GPtrArray *literals, const char *text)
{
    g_autofree char *digits = regex_remove(REGEX("^-|_(?=\\d)"), text);
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    g_ptr_array_add(literals, g_strdup(g_ascii_formatd(buffer, sizeof buffer, "%.15g",
                                                       g_ascii_strtod(digits, NULL))));
}

void literals_add(GPtrArray *literals, const Token *token)
{
    if (token->kind == TOKEN_NUMBER) {
        add_number(literals, token->text);
    } else if (token_is_truth(token)) {
        g_ptr_array_add(literals, g_ascii_strdown(token->text, -1));
    } else if (token_is_null(token)) {
        g_ptr_array_add(literals, g_strdup("null"));
    } else if (token->kind == TOKEN_STRING &&
               pattern_finds("^\\[?-?\\d+(\\.\\d+)?(, ?-?\\d+(\\.\\d+)?)*+\\]?$", token->text)) {
        FOR_EACH_MATCH(match, REGEX("[\\d.]+"), token->text) {
            g_autofree char *number = g_match_info_fetch(match, 0);
            add_number(literals, number);
        }
    } else if (token->kind == TOKEN_STRING) {
        g_ptr_array_add(literals, regex_remove(REGEX("\\\\(?=[\"'`])"), token->text));
    }
}

void answer_free(void *data)
{
    Answer *answer = data;
    g_ptr_array_unref(answer->inputs);
    g_ptr_array_unref(answer->outputs);
    g_free(answer->subject);
    g_free(answer);
}

GPtrArray *literals_of(const Tokens *tokens, size_t first, size_t end)
{
    GPtrArray *literals = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = first; i < end; i++)
        literals_add(literals, tokens_at(tokens, i));
    return literals;
}

Answer *answers_add(const Place *place, TSNode node, GPtrArray *inputs, GPtrArray *outputs,
                    const char *subject)
{
    Answer answer = {g_ptr_array_ref(inputs), g_ptr_array_ref(outputs), g_strdup(subject),
                     node_first_line(node), node_last_line(node)};
    Answer *added = g_memdup2(&answer, sizeof answer);
    g_ptr_array_add(place->function->answers, added);
    return added;
}

void answers_read_constant(const Place *place)
{
    TSNode node = trail_up(place->trail, 0);
    bool is_item = node_is(node, "const_item");
    if ((!is_item && syntax_role(place->syntax, node) != ROLE_ASSIGNMENT) ||
        !version_changes(place->version, node_first_line(node), node_last_line(node)))
        return;
    g_autofree char *name = node_text(syntax_first(place->syntax, node), place->syntax->text);
    /* A limit or a default is a boundary of the problem, whatever the tests say. */
    if (!pattern_finds("^(?!\\w*(MAX|MIN|LIMIT|DEFAULT|THRESHOLD))[A-Z_][A-Z_\\d]++$", name))
        return;
    TSNode value = is_item ? node_field(node, "value") : syntax_second(place->syntax, node);
    g_autoptr(Tokens) tokens = tokens_of(place->syntax, value);
    if (tokens_constancy(tokens, 0, tokens->len) == VALUE_LITERAL)
        string_map_put(place->constants, name, g_memdup2(&value, sizeof value));
}

/* A copy with the values of the constants in place of their names. */
static Tokens *resolve(const Place *place, const Tokens *tokens, size_t first, size_t end)
{
    Tokens *resolved = tokens_of(place->syntax, NO_NODE);
    for (size_t i = first; i < end; i++) {
        Token token = *tokens_at(tokens, i);
        const TSNode *value =
            token_is_name(&token) ? g_tree_lookup(place->constants, token.text) : NULL;
        if (value != NULL) {
            tokens_append(resolved, place->syntax, *value, TOKENS_LIMIT);
        } else {
            token.text = g_strdup(token.text);
            g_array_append_val(resolved, token);
        }
    }
    return resolved;
}

/* The literals of the constant that the steps give, or NULL. Go's `nil` for no error is none. */
static GPtrArray *read_result(const Place *place, const Steps *steps)
{
    const Step *step = steps_only(steps);
    const Step *printed = steps->len > 0 ? steps->pdata[0] : NULL;
    if (printed != NULL && token_is(tokens_at(printed->tokens, 0), STRINGS("echo")))
        return printed->tokens->len == 2 ? literals_of(printed->tokens, 1, 2) : NULL;
    if (step == NULL || step->constancy == VALUE_VARIES ||
        (step->kind != STEP_RETURN && step->kind != STEP_ASSIGN))
        return NULL;
    size_t end = step->tokens->len;
    /* To clear a variable, or to set a part of another object, gives no result. */
    if (step->kind == STEP_ASSIGN &&
        (token_is_null(tokens_at(step->tokens, step->value)) ||
         pattern_finds("^(?!self\\.|this\\.)\\w++(\\.|->|\\[)", step->code)))
        return NULL;
    if (token_is(tokens_at(step->tokens, end - 2), STRINGS(",")) &&
        token_is(tokens_at(step->tokens, end - 1), STRINGS("nil", "true")))
        end -= 2;
    g_autoptr(Tokens) value = resolve(place, step->tokens, step->value, end);
    return literals_of(value, 0, value->len);
}

static bool has_token(const Tokens *tokens, size_t first, size_t end, const char *pattern)
{
    for (size_t i = first; i < end; i++) {
        const Token *token = tokens_at(tokens, i);
        if (token->kind <= TOKEN_WORD && pattern_finds(pattern, token->text))
            return true;
    }
    return false;
}

/* Appends the last name of each variable or member: what the code calls the value. */
static void read_subject(GString *subject, const Tokens *tokens, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const Token *token = tokens_at(tokens, i);
        bool is_key = token->kind == TOKEN_STRING && i >= first + 2 &&
                      token_is(tokens_at(tokens, i - 1), STRINGS("[")) &&
                      token_is(tokens_at(tokens, i + 1), STRINGS("]"));
        bool is_called = token_is(tokens_at(tokens, i + 1), STRINGS("(")) &&
                         !pattern_finds("^[gG]et[A-Z_]", token->text);
        if (is_key ||
            (token_is_name(token) && !is_called && !token_is(token, STRINGS("in", "is", "case"))))
            g_string_append_printf(subject, "%s ", token->text);
    }
}

/* Whether a length, a type or a computed number is compared, and not a value itself. */
static bool is_derived(const Tokens *tokens, size_t first, size_t end)
{
    g_autofree char *code = tokens_code(tokens, first, end);
    return has_token(tokens, first, end, "^(typeof|[%/+])$") ||
           pattern_finds("(?i)\\.(len|length|size|count)\\b|\\b(\\w*len|count|sizeof)\\(|^[^\"]*["
                         "\\w)][*&]\\w",
                         code);
}

/* Appends what one comparison wants its subject to equal: no index, length or result of `strcmp`.
 */
static void read_compared(GPtrArray *inputs, const Tokens *tokens, size_t first, size_t end)
{
    if (is_derived(tokens, first, end))
        return;
    bool compares_text = has_token(tokens, first, end, "cmp$");
    for (size_t i = first; i < end; i++) {
        const Token *token = tokens_at(tokens, i);
        const Token *holder = tokens_at(tokens, i - 2);
        bool is_index = token_is(tokens_at(tokens, i - 1), STRINGS("[")) &&
                        ((token_is_name(holder) && !token_is(holder, STRINGS("in", "and", "or"))) ||
                         token_is(holder, STRINGS("]", ")")));
        is_index |= token_is(tokens_at(tokens, i - 1), STRINGS(":")) &&
                    token_is(tokens_at(tokens, i + 1), STRINGS("]"));
        bool is_key = token_is(holder, STRINGS("get"));
        if (!is_index && !is_key && !(compares_text && token->kind == TOKEN_NUMBER))
            literals_add(inputs, token);
    }
}

/* `abs(x - 2.5) < 1e-9` */
static bool is_near(const Tokens *tokens, size_t first, size_t end)
{
    g_autofree char *code = tokens_code(tokens, first, end);
    return pattern_finds("^(?i:[\\w.]*abs)\\([\\w.]+-[\\d.]+\\)<=?(0\\.0|1e-)\\w+$", code);
}

static void add_each(const Place *place, const GPtrArray *inputs, GPtrArray *outputs,
                     const char *subject)
{
    FOR_EACH(const char, input, inputs) {
        g_autoptr(GPtrArray) one = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(one, g_strdup(input));
        answers_add(place, trail_up(place->trail, 0), one, outputs, subject);
    }
}

static void read_alternative(const Place *place, const Tokens *tokens, size_t first, size_t end,
                             GPtrArray *outputs, bool is_inverted)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) subject = g_string_new(NULL);
    bool is_choice = false;
    for (size_t start = first, stop; start < end; start = stop + 1) {
        stop = MIN(clause_end(tokens, start, JOINTS_ALL), end);
        bool is_unequal = has_token(tokens, start, stop, "^(!==?|not|not in|is not)$");
        bool is_among = has_token(tokens, start, stop, AMONG);
        size_t known = inputs->len;
        if (is_near(tokens, start, stop))
            literals_add(inputs, tokens_at(tokens, stop - 4));
        else if (is_unequal == is_inverted &&
                 (is_unequal || is_among || has_token(tokens, start, stop, EQUALS)))
            read_compared(inputs, tokens, start, stop);
        if (inputs->len > known)
            read_subject(subject, tokens, start, stop);
        is_choice = is_among && start == first && stop == end;
    }
    if (is_choice)
        add_each(place, inputs, outputs, subject->str);
    else if (inputs->len > 0)
        answers_add(place, trail_up(place->trail, 0), inputs, outputs, subject->str);
}

/* `case 4: case 6:` share one body, as the members of a real set do. */
static bool is_fallen_into(const Place *place)
{
    TSNode arm = trail_up(place->trail, 0);
    TSNode before = ts_node_prev_named_sibling(arm);
    return node_is(before, ts_node_type(arm)) &&
           place->syntax->text->bytes[MAX(ts_node_end_byte(before), 1) - 1] == ':';
}

static void read_arm(const Place *place, const Branch *branch, GPtrArray *outputs)
{
    const Tokens *labels = branch->condition;
    g_autoptr(Tokens) about = tokens_of(place->syntax, branch->test);
    g_autoptr(GString) subject = g_string_new(NULL);
    g_autoptr(GPtrArray) inputs = literals_of(labels, 0, labels->len);
    read_subject(subject, about, 0, about->len);
    if (inputs->len == 0 || is_derived(about, 0, about->len) || is_fallen_into(place) ||
        has_token(labels, 0, labels->len, "^([<>]=?|\\.\\.[.=]?)$"))
        return;
    if (has_token(labels, 0, labels->len, "^[(\\[]$"))
        answers_add(place, trail_up(place->trail, 0), inputs, outputs, subject->str);
    else
        add_each(place, inputs, outputs, subject->str);
}

/* `if a: if b:` is `if a and b:`. */
static void append_outer_condition(Tokens *tokens, const Place *place)
{
    size_t up = 1;
    while (up < 4 && node_is_block(trail_up(place->trail, up)) &&
           !node_is(trail_up(place->trail, up), "else_clause") &&
           ts_node_named_child_count(trail_up(place->trail, up)) == 1)
        up++;
    g_auto(Branch) outer = {0};
    if (up == 1 || up >= place->trail.length ||
        !branch_read(&outer, place->syntax,
                     (Trail){place->trail.nodes, place->trail.length - up}) ||
        outer.is_arm || outer.is_negated || node_exists(outer.otherwise) ||
        clause_end(outer.condition, 0, JOINTS_OR) < outer.condition->len)
        return;
    g_array_append_vals(tokens, &(Token){TOKEN_SIGN, g_strdup("&&")}, 1);
    tokens_append(tokens, place->syntax, outer.test, TOKENS_LIMIT);
}

static void read_outcome(const Place *place, const Branch *branch, const Steps *steps,
                         bool is_inverted)
{
    g_autoptr(GPtrArray) outputs = read_result(place, steps);
    if (list_length(outputs) == 0)
        return;
    g_autoptr(Tokens) tokens = resolve(place, branch->condition, 0, branch->condition->len);
    if (branch->is_arm && !has_token(tokens, 0, tokens->len, "^===?$")) {
        read_arm(place, branch, outputs);
        return;
    }
    if (!is_inverted && !branch->is_arm)
        append_outer_condition(tokens, place);
    for (size_t first = 0, end; first < tokens->len; first = end + 1) {
        end = is_inverted ? tokens->len : clause_end(tokens, first, JOINTS_OR);
        read_alternative(place, tokens, first, end, outputs, is_inverted);
    }
}

void answers_read_branch(const Place *place, const Branch *branch)
{
    g_autoptr(Steps) then = steps_of_all(place->syntax, branch->then);
    read_outcome(place, branch, then, branch->is_negated);
    if (branch->is_arm || branch->is_negated ||
        !has_token(branch->condition, 0, branch->condition->len, "^!==?$"))
        return;
    g_autoptr(Steps) otherwise = steps_of(place->syntax, branch->otherwise);
    read_outcome(place, branch, otherwise, true);
}
