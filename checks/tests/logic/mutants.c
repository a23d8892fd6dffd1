#include "checks/tests/logic/mutants.h"

#include "checks/tests/logic/mutant_text.h"
#include "gate/base/regex.h"

enum { SIZE_LIMIT = 480, LINES_LIMIT = 8, PARTS_LIMIT = 400 };

/* From the best to the worst. */
typedef enum {
    RANK_CONDITION,
    RANK_EQUALITY,
    RANK_ARITHMETIC,
    RANK_DROP,
    RANK_VALUE,
    RANK_BOUNDARY, /* these are subtle */
    RANK_CONNECTIVE,
    RANK_CONSTANT,
    RANK_COUNT,
} Rank;

static const struct {
    const char *from, *to;
    Rank rank;
} operators[] = {
    {"==", "!=", RANK_EQUALITY},     {"!=", "==", RANK_EQUALITY},
    {"===", "!==", RANK_EQUALITY},   {"!==", "===", RANK_EQUALITY},
    {"is", "is not", RANK_EQUALITY}, {"is not", "is", RANK_EQUALITY},
    {"in", "not in", RANK_EQUALITY}, {"not in", "in", RANK_EQUALITY},
    {"+", "-", RANK_ARITHMETIC},     {"-", "+", RANK_ARITHMETIC},
    {"*", "+", RANK_ARITHMETIC},     {"/", "*", RANK_ARITHMETIC},
    {"//", "*", RANK_ARITHMETIC},    {"%", "*", RANK_ARITHMETIC},
    {"<", "<=", RANK_BOUNDARY},      {"<=", "<", RANK_BOUNDARY},
    {">", ">=", RANK_BOUNDARY},      {">=", ">", RANK_BOUNDARY},
    {"&&", "||", RANK_CONNECTIVE},   {"||", "&&", RANK_CONNECTIVE},
    {"and", "or", RANK_CONNECTIVE},  {"or", "and", RANK_CONNECTIVE},
};

typedef struct {
    const SourceChange *file;
    const LogicSource *source;
    const ProbeDialect *dialect;
    const Statement *statement;
    Mutant *best[RANK_COUNT]; /* the first of each rank */
} Chooser;

static void mutant_free(void *data)
{
    Mutant *mutant = data;
    g_free(mutant->replacement);
    g_free(mutant->host_text);
    g_free(mutant);
}

static bool is_showable(const Chooser *self, TSNode node, unsigned lines)
{
    const Blob text = node_source(node, self->source->text);
    return node_exists(node) && text.size <= SIZE_LIMIT &&
           node_last_line(node) - node_first_line(node) < lines &&
           g_utf8_validate_len(text.bytes, text.size, NULL);
}

/* Takes `replacement`. NULL if there is one of that rank, or the node is on no changed line. */
static Mutant *offer(Chooser *self, Rank rank, TSNode node, char *replacement, const char *template)
{
    g_autofree char *owned = replacement;
    unsigned line = node_first_line(node);
    while (line < node_last_line(node) && !hunks_add_lines(self->file->hunks, line, line))
        line++;
    if (self->best[rank] != NULL || template == NULL || !is_showable(self, node, LINES_LIMIT) ||
        !hunks_add_lines(self->file->hunks, line, line))
        return NULL;
    const Mutant mutant = {node,         g_steal_pointer(&owned),           node, template,
                           .line = line, .is_subtle = rank >= RANK_BOUNDARY};
    return self->best[rank] = g_memdup2(&mutant, sizeof mutant);
}

static const char *operator_of(TSNode node)
{
    bool is_pair = pattern_finds("^(binary_(operator|expression)|(comparison|boolean)_operator)$",
                                 ts_node_type(node)) &&
                   ts_node_child_count(node) == 3;
    return is_pair ? ts_node_type(ts_node_child(node, 1)) : NULL;
}

static bool is_loop(TSNode node)
{
    return pattern_finds("^(while|for|do)_", ts_node_type(node));
}

static bool is_truth(TSNode node)
{
    return pattern_finds("^([=!]=|[<>]=?|&&|\\|\\|)$", operator_of(node));
}

/* A declaration's second value must neither repeat an effect nor see the first. */
static bool can_redeclare(const char *statement)
{
    return regex_finds(
        REGEX("^(\\w+) := (?!.*(\\b\\1\\b|<-|\\b(?!(len|min|max|u?int\\d*|float\\d+)\\()\\w+\\())"),
        statement);
}

/* In a language that can choose only between truth values and between statements. */
static const char *find_host(const Chooser *self, TSNode *host)
{
    TSNode statement = self->statement->node;
    while (!is_truth(*host) && !ts_node_eq(*host, statement))
        *host = ts_node_parent(*host);
    g_autofree char *text = node_text(statement, self->source->text);
    if (is_truth(*host))
        return self->dialect->choose;
    if (self->statement->last_child != NULL || g_str_has_prefix(text, "var"))
        return NULL;
    if (strstr(text, ":=") == NULL)
        return self->dialect->choose_statement;
    return can_redeclare(text) ? self->dialect->redeclare : NULL;
}

/* The copy is of one line, so that the compiler's line numbers stay those of the file. */
static void offer_choice(Chooser *self, Rank rank, TSNode node, char *replacement)
{
    const ProbeDialect *dialect = self->dialect;
    TSNode host = node;
    const char *template = dialect->choose_statement ? find_host(self, &host) : dialect->choose;
    Mutant *mutant =
        offer(self, rank, node, replacement, is_showable(self, host, 1) ? template : NULL);
    if (mutant == NULL)
        return;
    GString *text = g_string_new(NULL);
    g_autofree char *spliced = mutant_splice(self->source, host, node, mutant->replacement);
    g_string_replace(g_string_assign(text, spliced),
                     ":=", template == dialect->redeclare ? "=" : ":=", 1);
    mutant->host = host;
    mutant->host_text = g_string_free(text, false);
}

static bool has_text(const Chooser *self, TSNode node)
{
    const Blob text = node_source(node, self->source->text);
    return pattern_finds_in_blob("^\\w?[\"`[]|[-+*/%] *\\w?[\"'`[]|^'|\\b(str|String)\\(", &text);
}

/* A step past the end either crashes or finds nothing, whatever the tests check. */
static bool ends_walk(const Chooser *self, TSNode node)
{
    const Blob text = node_source(node, self->source->text);
    return is_loop(self->statement->node) &&
           pattern_finds_in_blob("< *(len\\(.*\\)|len|\\S*\\b(length|(len|size)\\(\\)))$", &text);
}

static void offer_operator(Chooser *self, TSNode node)
{
    const char *sign = operator_of(node);
    bool is_python = self->dialect->is_indented;
    for (size_t i = 0; sign != NULL && i < G_N_ELEMENTS(operators); i++) {
        Rank rank = operators[i].rank;
        if (!text_equal(operators[i].from, sign) || (text_equal(sign, "in") && !is_python) ||
            (rank == RANK_ARITHMETIC && has_text(self, node)) ||
            (rank == RANK_BOUNDARY && ends_walk(self, node)))
            continue;
        offer_choice(self, rank, node,
                     mutant_splice(self->source, node, ts_node_child(node, 1), operators[i].to));
    }
}

/* Another number or truth value, or NULL for any other node. */
static char *other_literal(const Chooser *self, TSNode node)
{
    static const char *const truths[] = {"true", "false", "True", "False", NULL};
    if (ts_node_named_child_count(node) > 0)
        return NULL;
    g_autofree char *text = node_text(node, self->source->text);
    for (size_t i = 0; truths[i] != NULL; i++) {
        if (text_equal(text, truths[i]))
            return g_strdup(truths[i ^ 1]);
    }
    g_auto(GStrv) number = regex_groups(REGEX("^(0|[1-9]\\d{0,8})(\\.\\d+)?()$"), text);
    return number != NULL
               ? g_strdup_printf("%d%s", (int)g_ascii_strtoll(number[1], NULL, 10) + 1, number[2])
               : NULL;
}

static void offer_constants(Chooser *self, TSNode node)
{
    for (unsigned side = 0; operator_of(node) != NULL && side <= 2; side += 2) {
        char *other = other_literal(self, ts_node_child(node, side));
        if (other != NULL)
            offer_choice(self, RANK_CONSTANT, ts_node_child(node, side), other);
    }
}

static TSNode condition_of(const Chooser *self, TSNode node)
{
    TSNode condition = node_field(node, "condition");
    if (self->dialect->is_indented && node_is(node, "conditional_expression"))
        condition = ts_node_named_child(node, 1);
    else if (node_is(node, "if_clause"))
        condition = node_first_child(node);
    if (node_is(condition, "parenthesized_expression") ||
        node_is(condition, "expression_statement"))
        condition = node_first_child(condition);
    bool is_fixed = !node_exists(condition) || g_str_has_prefix(ts_node_type(node), "preproc") ||
                    pattern_finds("^let_|^empty_|^;|^true$|^false$|literal$|^integer$|^comment$",
                                  ts_node_type(condition));
    return is_fixed ? NO_NODE : condition;
}

static bool guards_refusal(const Chooser *self, TSNode node)
{
    const Statement *last = self->statement->last_child;
    return last != NULL && last->kind == STATEMENT_REFUSAL &&
           ts_node_end_byte(last->node) <= ts_node_end_byte(node) &&
           !node_exists(node_field(node, "alternative"));
}

/* Any test would notice a check that refuses everything, or a loop that never ends. */
static void offer_condition(Chooser *self, TSNode node)
{
    const ProbeDialect *dialect = self->dialect;
    TSNode condition = condition_of(self, node);
    if (!node_exists(condition))
        return;
    if (is_loop(node) || guards_refusal(self, node))
        offer(self, RANK_CONDITION, condition, g_strdup(dialect->untrue), dialect->falsify);
    else
        offer(self, RANK_CONDITION, condition,
              mutant_fill(self->source, dialect->negation, condition), dialect->negate);
}

/* What has no other value worth trying, and sentences for people. */
static bool is_inert(const Chooser *self, TSNode value)
{
    g_autofree char *text = node_text(value, self->source->text);
    const GRegex *inert =
        REGEX("^(None|null|nil|NULL|undefined|this|self|NotImplemented|\\[]|\\{})$|"
              "^(lambda|yield|function|async|class|panic|return)\\b|^\\w+!|"
              "^(\\w?|\\w+\\.\\w+\\()[\"'`][^\"'`]*?[a-zA-Z]+ [a-z]+ [a-z]+");
    return regex_finds(inert, text) || node_is(value, "arrow_function") ||
           syntax_role(self->source->syntax, value) == ROLE_ASSIGNMENT;
}

static const char *other_result(const Chooser *self)
{
    TSNode function = self->statement->owner;
    g_autofree char *type =
        node_text(node_field(function, self->dialect->result_field), self->source->text);
    if (node_is(node_field(function, "declarator"), "pointer_declarator"))
        return NULL;
    const OtherValue *row = self->dialect->other_values;
    while (row->kind != NULL && !pattern_finds(row->kind, type))
        row++;
    return row->other;
}

static bool has_holes(const Chooser *self, TSNode string)
{
    const Blob text = node_source(string, self->source->text);
    return memchr(text.bytes, '{', text.size) != NULL;
}

static bool is_whole_body(const Statement *statement)
{
    return statement->parent == NULL &&
           ts_node_named_child_count(ts_node_parent(statement->node)) == 1;
}

static void offer_value(Chooser *self, TSNode value, bool is_result)
{
    const ProbeDialect *dialect = self->dialect;
    if (node_is(value, "expression_list") && dialect->result_field != NULL)
        value = node_first_child(value);
    if (!node_exists(value) || is_inert(self, value))
        return;
    char *literal = other_literal(self, value);
    const char *form = is_result && dialect->result_field != NULL ? other_result(self) : NULL;
    bool is_constant =
        literal != NULL ||
        (syntax_role(self->source->syntax, value) == ROLE_STRING && !has_holes(self, value));
    if (literal != NULL)
        offer_choice(self, RANK_VALUE, value, literal);
    else if (form != NULL)
        offer_choice(self, RANK_VALUE, value, mutant_fill(self->source, form, value));
    else
        offer(self, RANK_VALUE, value, NULL,
              is_result ? dialect->alter_returned : dialect->alter_assigned);
    /* A test of a function that only names a constant would just repeat it. */
    if (self->best[RANK_VALUE] != NULL && is_result && is_constant &&
        is_whole_body(self->statement))
        self->best[RANK_VALUE]->is_subtle = true;
}

static bool stands_alone(const Chooser *self, TSNode node)
{
    const char *bytes = self->source->text->bytes;
    size_t column = ts_node_start_point(node).column;
    const char *rest = bytes + ts_node_end_byte(node);
    return strspn(bytes + ts_node_start_byte(node) - column, " \t") == column &&
           rest[strspn(rest, " \t")] != ';';
}

/* Only what is there for its effect: without a declaration, the code would merely crash. */
static void offer_drop(Chooser *self)
{
    TSNode node = self->statement->node;
    g_autofree char *text = node_text(node, self->source->text);
    const GRegex *effect =
        REGEX("^(?!super\\b|return|break|continue)(await )?[*\\w$.>:()\\[\\]'\"-]+?"
              "(\\(.*\\)\\??;?$|\\($|(\\+\\+|--);?$| *[-+*/%|&^]= )|"
              "^[\\w$.]+\\[.*] *= ");
    bool is_dynamic = self->dialect->result_field == NULL;
    bool is_store = !is_dynamic && regex_finds(REGEX("^\\*?\\w+((\\.|->)\\w+)+ = "), text);
    text[strcspn(text, "\r\n")] = '\0';
    if (pattern_finds("^(expression|assignment|inc|dec)_statement$", ts_node_type(node)) &&
        self->statement->last_child == NULL && (is_store || regex_finds(effect, text)) &&
        (!self->dialect->is_indented || stands_alone(self, node)))
        offer(self, RANK_DROP, node, g_strdup(self->dialect->no_statement ?: ""),
              self->dialect->drop);
}

/* Another name for a value: it counts only where it is used. */
static bool is_alias(const Syntax *syntax, TSNode assignment)
{
    return node_is(syntax_first(syntax, assignment), "identifier") &&
           node_is(syntax_second(syntax, assignment), "identifier") &&
           !pattern_finds("^(augmented|compound)", ts_node_type(assignment));
}

static void offer_for_part(Chooser *self, TSNode part)
{
    const Syntax *syntax = self->source->syntax;
    Role role = syntax_role(syntax, part);
    offer_condition(self, part);
    offer_operator(self, part);
    offer_constants(self, part);
    if (role == ROLE_RETURN)
        offer_value(self, node_first_child(part), true);
    else if (role == ROLE_ASSIGNMENT && self->statement->last_child == NULL &&
             !is_alias(syntax, part))
        offer_value(self, syntax_second(syntax, part), false);
}

static void offer_all(Chooser *self)
{
    const Statement *statement = self->statement;
    for (size_t i = 0; i < MIN(statement->parts->len, PARTS_LIMIT); i++)
        offer_for_part(self, nodes_at(statement->parts, i));
    offer_drop(self);
    if (ts_node_eq(node_field(statement->owner, "body"), statement->node))
        offer_value(self, statement->node, true);
    else if (self->dialect->implicit_result != NULL)
        offer_value(self, self->dialect->implicit_result(statement->node), true);
}

/* To negate `a == b` is to make it `a != b`, which must not count twice. */
static void drop_twin(Chooser *self)
{
    const Mutant *equality = self->best[RANK_EQUALITY];
    const Mutant *condition = self->best[RANK_CONDITION], *value = self->best[RANK_VALUE];
    if (equality == NULL)
        return;
    if (value != NULL && ts_node_eq(value->node, equality->node))
        g_clear_pointer(&self->best[RANK_VALUE], mutant_free);
    else if (condition != NULL && condition->template == self->dialect->negate &&
             ts_node_eq(condition->node, equality->node))
        g_clear_pointer(&self->best[RANK_EQUALITY], mutant_free);
}

GPtrArray *mutants_choose(const SourceChange *file, const Statement *statement, bool wants_more)
{
    Chooser chooser = {file, file->after, file->after->dialect, statement};
    if (statement->kind == STATEMENT_LOGIC)
        offer_all(&chooser);
    drop_twin(&chooser);
    GPtrArray *chosen = g_ptr_array_new_with_free_func(mutant_free);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        Mutant *mutant = chooser.best[rank];
        size_t room = wants_more || rank == RANK_BOUNDARY ? 2 : 1;
        if (mutant != NULL && chosen->len < room)
            g_ptr_array_add(chosen, mutant);
        else if (mutant != NULL)
            mutant_free(mutant);
    }
    return chosen;
}

json_t *mutant_diffs(const LogicSource *source, const Mutant *mutant)
{
    json_t *diffs = json_object();
    if (mutant->replacement != NULL) {
        g_autofree char *diff = mutant_diff(source, mutant->node, mutant->replacement);
        json_put_text(diffs, "", diff);
        return diffs;
    }
    for (const OtherValue *row = source->dialect->other_values; row->kind != NULL; row++) {
        g_autofree char *replacement = mutant_fill(source, row->other, mutant->node);
        g_autofree char *diff = mutant_diff(source, mutant->node, replacement);
        json_put_text(diffs, row->kind, diff);
    }
    return diffs;
}
