#include "checks/risky/web/conditions.h"

#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"
#include "gate/base/regex.h"

enum { STEP_LIMIT = 64, CLIMB_LIMIT = 32, NEIGHBOURHOOD_LIMIT = 1500 };

#define UNUSED G_GNUC_UNUSED

static bool is_written(const Syntax *syntax, TSNode node, unsigned *steps);

static bool any_is_written(const Syntax *syntax, const Nodes *nodes, size_t first, unsigned *steps)
{
    for (size_t i = first; i < nodes->len; i++) {
        if (is_written(syntax, nodes_at(nodes, i), steps))
            return true;
    }
    return false;
}

static bool is_signing_key(const char *name)
{
    g_autofree char *listed = g_strconcat("*.", name, " ", NULL);
    return strstr(SIGNING_KEYS " ", listed) != NULL;
}

static bool variable_is_written(const Syntax *syntax, TSNode name, unsigned *steps)
{
    g_autofree char *spelled = node_text(name, syntax->text);

    Bindings bindings = scopes_lookup(syntax, name);
    for (size_t i = 0; !is_signing_key(spelled) && i < bindings.count; i++) {
        if (is_written(syntax, bindings.items[i].value, steps))
            return true;
    }
    return false;
}

/* A conversion of a string, or a look-up with a default. */
static bool result_is_written(const Syntax *syntax, TSNode call, unsigned *steps)
{
    g_autofree char *method = node_text(syntax_method(syntax, call), syntax->text);
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    if (regex_finds(REGEX("(?i)^(get|getenv\\w*|env|config|fetch|getordefault|getproperty|str)$"),
                    method))
        return any_is_written(syntax, arguments, 1, steps);
    if (regex_finds(REGEX("^(encode|getBytes|as_bytes|as_ref|to_string|toCharArray)$"), method) &&
        syntax_role(syntax, name_follow(syntax, syntax_receiver(syntax, call))) != ROLE_CALL)
        return is_written(syntax, syntax_receiver(syntax, call), steps);
    return regex_finds(REGEX("^(encode|GetBytes|from|orElse|unwrap_or|decode|\\[\\]byte)$"),
                       method) &&
           is_written(syntax, nodes_at(arguments, 0), steps);
}

/* The value of `config.jwt.secret`, if `config` is a literal of this file. */
static TSNode follow_entries(const Syntax *syntax, TSNode node, unsigned *steps)
{
    node = name_follow(syntax, node);
    Role role = syntax_role(syntax, node);
    if ((role != ROLE_MEMBER && role != ROLE_INDEX) || ++*steps > STEP_LIMIT)
        return node;
    TSNode object = follow_entries(syntax, syntax_first(syntax, node), steps);
    g_autofree char *key = name_of_key(syntax, syntax_second(syntax, node));
    g_autoptr(Nodes) entries = node_children(
        syntax_role(syntax, object) == ROLE_LIST && !is_signing_key(key) ? object : NO_NODE);
    FOR_EACH_TS_NODE(entry, entries) {
        g_autofree char *name = name_of_key(syntax, syntax_first(syntax, entry));
        if (syntax_role(syntax, entry) == ROLE_PAIR && text_equal(name, key))
            return name_follow(syntax, syntax_second(syntax, entry));
    }
    return NO_NODE;
}

static bool is_written_text(const Syntax *syntax, TSNode string)
{
    g_auto(Value) value = value_of(syntax, string);
    /* A template's variable, the name of a variable, or the path of a file, is no key. */
    return value.holes->len == 0 && value.text->len > 0 &&
           !regex_finds(REGEX("^(\\$\\{?\\w|\\{\\{|%\\w|[A-Z]+(_[A-Z]+)*_(KEY|SECRET)$|-----BEGIN "
                              "(PUBLIC|CERT)|\\.{0,2}/)"),
                        value.text->str);
}

static bool is_written(const Syntax *syntax, TSNode node, unsigned *steps)
{
    node = syntax_unwrap(syntax, node);
    g_autoptr(Nodes) children = node_children(++*steps <= STEP_LIMIT ? node : NO_NODE);
    switch (*steps <= STEP_LIMIT ? syntax_role(syntax, node) : ROLE_LITERAL) {
    case ROLE_STRING:
        return is_written_text(syntax, node);
    case ROLE_NAME:
        return variable_is_written(syntax, node, steps);
    case ROLE_CALL:
        return result_is_written(syntax, node, steps);
    case ROLE_MEMBER:
    case ROLE_INDEX:
        return is_written(syntax, follow_entries(syntax, node, steps), steps);
    case ROLE_PAIR:
        return syntax_spells(syntax, syntax_first(syntax, node), STRINGS("default")) &&
               is_written(syntax, syntax_second(syntax, node), steps);
    case ROLE_LIST:
        return any_is_written(syntax, children, 0, steps);
    case ROLE_OPERATION:
        if (!syntax_spells(syntax, node_field(node, "operator"), STRINGS("||", "??", "or")))
            return false;
        G_GNUC_FALLTHROUGH;
    case ROLE_CHOICE:
        return is_written(syntax, syntax_first(syntax, node), steps) ||
               is_written(syntax, syntax_second(syntax, node), steps);
    default:
        return node_is(node, "type_conversion_expression") &&
               any_is_written(syntax, children, 1, steps);
    }
}

bool is_written_key(const Site *site, TSNode operand, UNUSED const char *regex)
{
    unsigned steps = 0;
    return is_written(site->syntax, operand, &steps);
}

bool is_for_production(const Site *site, UNUSED TSNode operand, UNUSED const char *regex)
{
    const Syntax *syntax = site->syntax;
    if (regex_finds(REGEX("(?i)(^|[/._-])(dev|development|local|testing|test|ci|e2e)([._-][^/"
                          "]*)$|(^|/)(examples?|docs?|samples?)/"),
                    syntax->text->path))
        return false;
    for (size_t steps = 1; steps < MIN(site->trail.length, CLIMB_LIMIT); steps++) {
        TSNode around = trail_up(site->trail, steps);
        Role role = syntax_role(syntax, around);
        bool is_named = role == ROLE_CLASS || role == ROLE_TYPE;
        g_autofree char *text =
            node_text(node_field(around, is_named ? "name" : "condition"), syntax->text);
        if (is_named ? regex_finds(REGEX("^(Dev(elopment)?|Local|Test(ing)?)([A-Z]|$)"), text)
                     : regex_finds(REGEX("(?i)(?<![a-z])(is)?(dev(elopment)?|debug|test(ing)?|"
                                         "local|prod(uction)?)(?![a-z])"),
                                   text))
            return false;
    }
    return true;
}

/* The call's arguments, with what their variables hold. False if options come from elsewhere. */
static bool gather_arguments(const Site *site, GString *text)
{
    const Syntax *syntax = site->syntax;
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, site->node);
    FOR_EACH_TS_NODE(argument, arguments) {
        TSNode value = name_follow(syntax, syntax_role(syntax, argument) == ROLE_EXPOSURE
                                               ? node_first_child(argument)
                                               : argument);
        g_autofree char *source = node_text(value, syntax->text);
        if (regex_finds(REGEX("(?i)^[\\w.$>-]*(opt(ion)?s|config|settings|kwargs|attr\\w*)\\b|\\."
                              "\\.\\.|^\\w*cookie\\w*(\\(|$)"),
                        source))
            return false;
        g_string_append_printf(text, "%s, ", source);
    }
    return true;
}

bool sets_bare_cookie(const Site *site, UNUSED TSNode operand, UNUSED const char *regex)
{
    g_autoptr(GString) text = g_string_new("");
    if (!gather_arguments(site, text) ||
        !regex_finds(REGEX("(?i)^(\\w+, \\W*http\\.Cookie.*\\s*Name: *|\\w+, \\{\\s*Name: "
                           "*|key=)?[\"']?[\\w.-]*(sess|token|auth|jwt|sid\\b)"),
                     text->str) ||
        regex_finds(REGEX("(?i)[cx]srf|, (\"\"|''|null),|Value: *\"\"|true, true"), text->str))
        return false;
    /* A flag that is turned off has a pattern of its own. */
    bool has_both =
        pattern_finds("(?i)http_?only", text->str) && pattern_finds("(?i)\\bsecure", text->str);
    return !has_both && !(function_has(site, NO_NODE, "\\.(set)?HttpOnly\\b") &&
                          function_has(site, NO_NODE, "\\.(set)?Secure\\b"));
}

bool relies_on_cookies(const Site *site, UNUSED TSNode operand, UNUSED const char *regex)
{
    const Blob *file = site->syntax->text;
    size_t start = ts_node_start_byte(site->node);
    g_autofree char *after =
        g_strndup(file->bytes + start, MIN(file->size - start, NEIGHBOURHOOD_LIMIT));
    /* The next function at the margin is another view. */
    g_autofree char *own =
        regex_capture(REGEX("(?s)\\A(.*?\\n *(?:async )?(?:def|class) .*?)\\n\\n[@a-z]"), after);
    const GRegex *other =
        REGEX("(?i)web_?hook|signature|hmac|bearer|api_?key|STATELESS|oauth2ResourceServer");
    if (regex_finds(other, own ?: after) || regex_finds(other, file->path))
        return false;
    return regex_finds(REGEX("login_required|request\\.(user|session)\\b|current_user"),
                       own ?: after) ||
           !(pattern_finds("(^|/)api\\b", file->path) ||
             pattern_finds_in_blob("(?i)bearer|\\bx.api.key|http_x_api_key", file));
}
