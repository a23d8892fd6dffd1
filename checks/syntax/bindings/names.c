#include "checks/syntax/bindings/names.h"

#include "checks/syntax/bindings/scopes.h"
#include "gate/base/regex.h"

enum { STEP_LIMIT = 24 };

static char *resolve(const Syntax *syntax, TSNode node, unsigned steps);

/* Ruby's `:name`. */
static bool is_symbol(const Syntax *syntax, TSNode node)
{
    return syntax_role(syntax, node) == ROLE_LITERAL &&
           *node_source(node, syntax->text).bytes == ':';
}

char *name_of_key(const Syntax *syntax, TSNode key)
{
    key = syntax_unwrap(syntax, key);
    bool is_quoted = syntax_role(syntax, key) == ROLE_STRING;
    g_autoptr(Nodes) parts = node_children(is_quoted ? key : NO_NODE);
    FOR_EACH_TS_NODE(part, parts) {
        if (ts_node_start_byte(part) > ts_node_start_byte(key))
            return node_text(part, syntax->text);
    }
    g_autofree char *text = node_text(key, syntax->text);
    return g_strdup(text + is_symbol(syntax, key));
}

/* Takes the path, whose parts any of `/`, `\` and `::` may separate. */
static char *with_dots(char *path)
{
    char *to = path;
    for (const char *from = path + (*path == '\\'); *from != '\0'; from++) {
        bool is_double = from[0] == ':' && from[1] == ':';
        from += is_double;
        *to++ = is_double || *from == '/' || *from == '\\' ? '.' : *from;
    }
    *to = '\0';
    return path;
}

/* Takes both parts. The objects that hold a language's built-in names add nothing to a name. */
static char *join(char *object, char *member)
{
    g_autofree char *left = object;
    g_autofree char *right = member;
    Strings globals = STRINGS("builtins", "__builtins__", "window", "globalThis", "global");
    if (strings_contain(globals, left))
        return g_steal_pointer(&right);
    return text_equal(right, "default") ? g_steal_pointer(&left)
                                        : g_strconcat(left, ".", right, NULL);
}

char *name_of_import(const char *module, const char *member)
{
    char *dotted = with_dots(regex_remove(REGEX("^node:|[/.]v\\d+$"), module));
    return member != NULL ? join(dotted, g_strdup(member)) : dotted;
}

static char *resolve_variable(const Syntax *syntax, TSNode name, unsigned steps)
{
    Bindings bindings = scopes_lookup(syntax, name);
    if (bindings.count == 0)
        return with_dots(node_text(name, syntax->text));
    /* An import wins over its fallback: `try: import yaml` and `except: yaml = None`. */
    for (size_t i = bindings.count; i-- > 0;) {
        if (bindings.items[i].import != NULL)
            return g_strdup(bindings.items[i].import);
    }
    size_t last = bindings.count - 1;
    while (last > 0 && bindings.items[last].appends)
        last--;
    return resolve(syntax, bindings.items[last].value, steps);
}

static char *resolve_callee(const Syntax *syntax, TSNode call, unsigned steps)
{
    if (syntax_shape(syntax, call)->construct != NULL)
        return g_strdup(syntax_shape(syntax, call)->construct);
    TSNode callee = syntax_first(syntax, call);
    if (syntax_shape(syntax, call)->receiver == NULL)
        return resolve(syntax, callee, steps);
    TSNode receiver = syntax_receiver(syntax, call);
    if (!node_exists(receiver))
        return resolve(syntax, callee, steps);
    return join(resolve(syntax, receiver, steps), node_text(callee, syntax->text));
}

static char *resolve_result(const Syntax *syntax, TSNode call, unsigned steps)
{
    g_autofree char *callee = resolve_callee(syntax, call, steps);
    if (syntax_shape(syntax, call)->is_member_too)
        return g_steal_pointer(&callee);
    Strings importers = STRINGS("require", "import", "__import__", "importlib.import_module",
                                "module.createRequire()");
    bool imports = strings_contain(importers, callee);
    bool wraps = text_equal(callee, "util.promisify");
    bool selects = text_equal(callee, "getattr");
    g_autoptr(Nodes) arguments =
        syntax_arguments(syntax, imports || wraps || selects ? call : NO_NODE);
    if (imports && syntax_role(syntax, nodes_at(arguments, 0)) == ROLE_STRING) {
        g_autofree char *module = name_of_key(syntax, nodes_at(arguments, 0));
        return name_of_import(module, NULL);
    }
    if (wraps)
        return resolve(syntax, nodes_at(arguments, 0), steps);
    if (selects && syntax_role(syntax, nodes_at(arguments, 1)) == ROLE_STRING)
        return join(resolve(syntax, nodes_at(arguments, 0), steps),
                    name_of_key(syntax, nodes_at(arguments, 1)));
    return g_strconcat(callee, "()", NULL);
}

static char *resolve(const Syntax *syntax, TSNode node, unsigned steps)
{
    node = syntax_unwrap(syntax, node);
    Role role = steps < STEP_LIMIT ? syntax_role(syntax, node) : ROLE_OTHER;
    if (role == ROLE_NAME)
        return resolve_variable(syntax, node, steps + 1);
    if (role == ROLE_CALL)
        return resolve_result(syntax, node, steps + 1);
    if (role != ROLE_MEMBER && role != ROLE_INDEX)
        return g_strdup(NAME_UNKNOWN);
    TSNode object = syntax_first(syntax, node);
    TSNode key = syntax_unwrap(syntax, syntax_second(syntax, node));
    if (!node_exists(object)) /* `::File` */
        return name_of_key(syntax, key);
    bool is_spelled =
        role == ROLE_MEMBER || syntax_role(syntax, key) == ROLE_STRING || is_symbol(syntax, key);
    return join(resolve(syntax, object, steps + 1),
                is_spelled ? name_of_key(syntax, key) : g_strdup(NAME_UNKNOWN));
}

char *name_of(const Syntax *syntax, TSNode expression)
{
    return resolve(syntax, expression, 0);
}

char *name_of_callee(const Syntax *syntax, TSNode call)
{
    return resolve_callee(syntax, call, 0);
}

TSNode name_follow(const Syntax *syntax, TSNode expression)
{
    expression = syntax_unwrap(syntax, expression);
    for (unsigned i = 0; i < STEP_LIMIT && syntax_role(syntax, expression) == ROLE_NAME; i++) {
        Bindings bindings = scopes_lookup(syntax, expression);
        if (bindings.count != 1 || !node_exists(bindings.items[0].value))
            break;
        expression = syntax_unwrap(syntax, bindings.items[0].value);
    }
    return expression;
}
