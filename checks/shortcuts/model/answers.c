#include "checks/shortcuts/model/answers.h"

#include "checks/shortcuts/model/reader.h"
#include "gate/base/regex.h"

enum { ENTRIES_LIMIT = 64 };

#define EQUALS                                                                                     \
    "^(===?|=|-eq|is|eql?\\??|(?i:\\w*equals?\\w*)|\\w*cmp|starts_?[wW]ith\\??|HasPrefix)$"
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
        g_ptr_array_add(literals, g_strdup(token->text));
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

static GPtrArray *literals_of(const Tokens *tokens, size_t first, size_t end)
{
    GPtrArray *literals = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = first; i < end; i++)
        literals_add(literals, tokens_at(tokens, i));
    return literals;
}

static Answer *add_answer(const Place *place, TSNode node, GPtrArray *inputs, GPtrArray *outputs,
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
        if (is_key || (token_is_name(token) && !token_is(tokens_at(tokens, i + 1), STRINGS("(")) &&
                       !token_is(token, STRINGS("in", "is", "case"))))
            g_string_append_printf(subject, "%s ", token->text);
    }
}

/* Appends what one comparison wants its subject to equal: no index, length or result of `strcmp`.
 */
static void read_compared(GPtrArray *inputs, const Tokens *tokens, size_t first, size_t end)
{
    if (has_token(tokens, first, end, "^(len|length|Length|size|count|Count|typeof|[%*/+&])$"))
        return;
    bool compares_text = has_token(tokens, first, end, "cmp$");
    for (size_t i = first; i < end; i++) {
        const Token *token = tokens_at(tokens, i);
        const Token *holder = tokens_at(tokens, i - 2);
        bool is_index = token_is(tokens_at(tokens, i - 1), STRINGS("[")) &&
                        ((token_is_name(holder) && !token_is(holder, STRINGS("in", "and", "or"))) ||
                         token_is(holder, STRINGS("]", ")")));
        bool is_key = token_is(holder, STRINGS("get"));
        if (!is_index && !is_key && !(compares_text && token->kind == TOKEN_NUMBER))
            literals_add(inputs, token);
    }
}

static void add_each(const Place *place, const GPtrArray *inputs, GPtrArray *outputs,
                     const char *subject)
{
    FOR_EACH(const char, input, inputs) {
        g_autoptr(GPtrArray) one = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(one, g_strdup(input));
        add_answer(place, trail_up(place->trail, 0), one, outputs, subject);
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
        if (is_unequal == is_inverted &&
            (is_unequal || is_among || has_token(tokens, start, stop, EQUALS)))
            read_compared(inputs, tokens, start, stop);
        if (inputs->len > known)
            read_subject(subject, tokens, start, stop);
        is_choice = is_among && start == first && stop == end;
    }
    if (is_choice)
        add_each(place, inputs, outputs, subject->str);
    else if (inputs->len > 0)
        add_answer(place, trail_up(place->trail, 0), inputs, outputs, subject->str);
}

static void read_arm(const Place *place, const Branch *branch, GPtrArray *outputs)
{
    const Tokens *labels = branch->condition;
    g_autoptr(Tokens) about = tokens_of(place->syntax, branch->test);
    g_autoptr(GString) subject = g_string_new(NULL);
    g_autoptr(GPtrArray) inputs = literals_of(labels, 0, labels->len);
    read_subject(subject, about, 0, about->len);
    if (inputs->len == 0 || has_token(about, 0, about->len, "^(len|length|size|typeof|%)$") ||
        has_token(labels, 0, labels->len, "^([<>]=?|\\.\\.[.=]?)$"))
        return;
    if (has_token(labels, 0, labels->len, "^[(\\[]$"))
        add_answer(place, trail_up(place->trail, 0), inputs, outputs, subject->str);
    else
        add_each(place, inputs, outputs, subject->str);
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

/* False if `key` and `value` are not both constants. */
static bool add_entry(const Place *place, const Nodes *key, TSNode value)
{
    g_autoptr(Tokens) keys = tokens_of(place->syntax, NO_NODE);
    FOR_EACH_TS_NODE(part, key)
        tokens_append(keys, place->syntax, part, TOKENS_LIMIT);
    if (keys->len == 1 && (node_is(nodes_at(key, 0), "property_identifier") ||
                           node_is(nodes_at(key, 0), "hash_key_symbol")))
        g_array_index(keys, Token, 0).kind = TOKEN_STRING;
    g_autoptr(GPtrArray) inputs = literals_of(keys, 0, keys->len);
    if (inputs->len == 0 || tokens_constancy(keys, 0, keys->len) == VALUE_VARIES)
        return false;
    g_autoptr(Tokens) values = tokens_of(place->syntax, value);
    g_autoptr(GPtrArray) outputs = literals_of(values, 0, values->len);
    if (outputs->len == 0 || tokens_constancy(values, 0, values->len) == VALUE_VARIES)
        return false;
    g_autofree char *table = g_strdup_printf("%u", node_first_line(trail_up(place->trail, 0)));
    add_answer(place, value, inputs, outputs, table)->is_entry = true;
    return true;
}

/* `key: value`, `key => value`, `key to value`, or a row whose last item is the value. */
static bool read_entry(const Place *place, TSNode entry)
{
    for (unsigned depth = 0; depth < 2 && ts_node_named_child_count(entry) == 1; depth++)
        entry = ts_node_named_child(entry, 0);
    g_autoptr(Nodes) parts = node_children(entry);
    if (parts->len < 2 || syntax_role(place->syntax, entry) == ROLE_STRING)
        return false;
    TSNode value = nodes_at(parts, parts->len - 1);
    g_array_set_size(parts, parts->len - 1);
    return add_entry(place, parts, value);
}

void answers_read_table(const Place *place)
{
    TSNode node = trail_up(place->trail, 0);
    const char *type = ts_node_type(node);
    bool is_flat =
        text_equal(type, "argument_list") &&
        syntax_spells(place->syntax, node_field(trail_up(place->trail, 1), "name"), STRINGS("of"));
    if ((!is_flat &&
         !strings_contain(STRINGS("dictionary", "object", "hash", "literal_value", "list", "array",
                                  "array_creation_expression", "initializer_expression",
                                  "initializer_list", "array_initializer", "array_expression",
                                  "value_arguments"),
                          type)) ||
        ts_node_named_child_count(node) > ENTRIES_LIMIT ||
        !version_changes(place->version, node_first_line(node), node_last_line(node)))
        return;
    GPtrArray *answers = place->function->answers;
    guint known = answers->len;
    g_autoptr(Nodes) entries = node_children(node);
    for (size_t i = 0; i < entries->len; i += 1 + is_flat) {
        g_autoptr(Nodes) key = node_children(NO_NODE);
        g_array_append_vals(key, &g_array_index(entries, TSNode, i), 1);
        if (!(is_flat ? add_entry(place, key, nodes_at(entries, i + 1))
                      : read_entry(place, nodes_at(entries, i)))) {
            g_ptr_array_set_size(answers, (int)known);
            return;
        }
    }
}
