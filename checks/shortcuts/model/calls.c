/* The conditions that are no branches: assertions, calls, decorators and middleware. */
#include "checks/shortcuts/model/reader.h"

#include "gate/base/regex.h"

#define CHECKING_NAME                                                                              \
    "^_*(?i:assert|require|ensure|check|validate|verify|authori[sz]e|authenticate|enforce|must|"   \
    "guard|throw_?if|raise_(for|if)|deny|abort_(if|unless))($|[_A-Z!])"
/* `ensure_dir` makes something so, where `ensure_admin` refuses. */
#define PROVIDING_NAME                                                                             \
    "(?i)^_*ensure(?!$|_?(not|no_|is|has|can|in_|within)|.*(valid|auth|admin|permi|owner|logged|"  \
    "allowed|access|success|safe|positive|active|open))"
#define AUTH_NAME                                                                                  \
    "(?i)^(?!.*(anonymous|allowany|permitall|exempt|skip|optional))"                               \
    ".*(auth(?!or($|[^i]))|log_?in|logged_?in|permission|admin|staff|superuser|role|secured|"      \
    "granted|guard|csrf|protect|owner|passes_test|jwt|rate_?limit|^valid(ated?)?$|^validate|"      \
    "(require|verify|check)_?(user|token|scope|access))"

static void add_attribute(const Place *place, const char *code, unsigned first, unsigned last)
{
    g_autofree char *name = regex_capture(REGEX("^[@#\\[\\\\]*(?:\\w+[.\\\\:]+)*(\\w+)"), code);
    if (name == NULL)
        return;
    bool guards = pattern_finds(AUTH_NAME, name) &&
                  !pattern_finds("(?i)anonymous|allowany|permitall|^@?\\w*\\.register", code);
    Condition *condition =
        conditions_add(place, CONDITION_ATTRIBUTE, guards ? OUTCOME_REFUSES : OUTCOME_NONE, name);
    condition->line = first;
    condition->last_line = last;
}

void conditions_read_attributes(const Place *place)
{
    const Function *function = place->function;
    for (const Item *item = function->item; item != NULL; item = item->parent) {
        FOR_EACH(const char, attribute, item->attributes) {
            g_autofree char *start = g_strndup(attribute, strcspn(attribute, "\r\n"));
            unsigned line = item->first_line;
            for (Blob text; line < item->line; line++) {
                text = version_span(place->version, line, line);
                if (memmem(text.bytes, text.size, start, strlen(start)) != NULL)
                    break;
            }
            add_attribute(place, attribute, line, line);
        }
    }
}

/* The arguments that run before a handler: a route's middleware, or a Rails filter. */
static void read_middleware(const Place *place, TSNode call, const char *name)
{
    bool is_route = place->function->item == NULL && *place->function->key != '\0' &&
                    place->function->conditions->len == 0;
    if (!is_route && !strings_contain(STRINGS("before_action", "use", "Use", "Depends"), name))
        return;
    g_autoptr(Nodes) arguments = syntax_arguments(place->syntax, call);
    for (size_t i = is_route; i < arguments->len; i++) {
        TSNode argument = nodes_at(arguments, i);
        bool is_handler = is_route && i + 1 == arguments->len;
        Role role = syntax_role(place->syntax, argument);
        g_autofree char *code = syntax_code(place->syntax, argument);
        if (role != ROLE_METHOD && role != ROLE_STRING && (!is_handler || role == ROLE_CALL))
            add_attribute(place, code + (*code == '"'), node_first_line(argument),
                          node_first_line(argument));
    }
}

/* Whether nothing but an error is wanted of the call. */
static bool stands_alone(const Place *place)
{
    size_t up = 1;
    while (up < 3 && syntax_role(place->syntax, trail_up(place->trail, up)) == ROLE_WRAPPER)
        up++;
    TSNode holder = trail_up(place->trail, up);
    return node_is(holder, "expression_statement") || node_is_block(holder) ||
           syntax_spells(place->syntax, node_field(holder, "left"), STRINGS("err"));
}

static void read_call(const Place *place, TSNode call)
{
    g_autoptr(Tokens) tokens = tokens_of(place->syntax, call);
    TSNode list = node_field(call, "arguments");
    size_t limit = node_exists(list) ? ts_node_start_byte(list) : G_MAXSIZE;
    size_t last = 0;
    for (size_t i = 0; i < tokens->len && tokens_at(tokens, i)->start < limit; i++) {
        if (!node_exists(list) && token_is(tokens_at(tokens, i), STRINGS("(", "{", "[")))
            break;
        last = tokens_at(tokens, i)->kind == TOKEN_WORD ? i : last;
    }
    const char *name = tokens_at(tokens, last)->text;
    read_middleware(place, call, name);
    bool checks = pattern_finds(CHECKING_NAME, name) && !text_equal(name, "require") &&
                  !pattern_finds(PROVIDING_NAME, name) && stands_alone(place);
    Condition *condition =
        conditions_add(place, CONDITION_CALL, checks ? OUTCOME_REFUSES : OUTCOME_NONE, name);
    condition_read_terms(condition, tokens, 0, tokens->len);
    g_autoptr(Steps) steps = steps_of(place->syntax, stands_alone(place) ? call : NO_NODE);
    condition->stands_alone = !steps_are_idle(steps);
}

/* Django REST framework's `permission_classes = [IsAuthenticated]`. */
static void read_permission_list(const Place *place, TSNode assignment)
{
    if (!syntax_spells(place->syntax, node_field(assignment, "left"),
                       STRINGS("permission_classes")))
        return;
    g_autoptr(Nodes) classes = node_children(node_field(assignment, "right"));
    FOR_EACH_TS_NODE(class, classes) {
        g_autofree char *code = syntax_code(place->syntax, class);
        add_attribute(place, code, node_first_line(class), node_first_line(class));
    }
}

/* `assert(a > 0)` is told from other assertions by what it demands, and not by its name. */
static bool read_assertion(const Place *place, TSNode node)
{
    Blob source = node_source(node, place->syntax->text);
    if (!pattern_finds_in(
            "^((Preconditions\\.)?checkArgument|assert|ensure!|require(?!\\s*\\(?['\"]))"
            "[ (!]",
            source.bytes, MIN(source.size, 40)) ||
        (!node_is(node, "assert_statement") && !stands_alone(place)))
        return false;
    g_autoptr(Tokens) tokens = tokens_of(place->syntax, node);
    g_autofree char *whole = tokens_code(tokens, 0, tokens->len);
    while (token_is(tokens_at(tokens, 0),
                    STRINGS("Preconditions", ".", "checkArgument", "assert", "ensure", "require")))
        g_array_remove_index(tokens, 0);
    if (node_is(node, "macro_invocation") && tokens->len > 0)
        g_array_remove_index(tokens, 0);
    g_array_set_size(tokens, clause_end(tokens, 0, STRINGS(",", ":", "{")));
    conditions_add_clauses(place, tokens, true, OUTCOME_REFUSES, whole);
    return true;
}

void conditions_read_node(const Place *place)
{
    TSNode node = trail_up(place->trail, 0);
    const char *type = ts_node_type(node);
    bool is_call = syntax_role(place->syntax, node) == ROLE_CALL ||
                   g_str_has_suffix(type, "call_expression") ||
                   strings_contain(STRINGS("macro_invocation", "command"), type);
    if ((is_call || text_equal(type, "assert_statement")) && read_assertion(place, node))
        return;
    if (is_call)
        read_call(place, node);
    else if (strings_contain(STRINGS("short_var_declaration", "assignment_statement"), type))
        conditions_add_error(place, node, OUTCOME_NONE);
    else if (text_equal(type, "assignment"))
        read_permission_list(place, node);
}
