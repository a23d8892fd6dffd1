#include "checks/risky/code/names.h"

#include "checks/risky/code/scopes.h"
#include "gate/base/regex.h"

enum { STEP_LIMIT = 24 };

static char *resolve(const Program *program, TSNode node, unsigned steps);

char *name_of_key(const Program *program, TSNode key)
{
    key = program_unwrap(program, key);
    bool is_quoted = program_role(program, key) == ROLE_STRING;
    g_autoptr(Nodes) parts = node_children(is_quoted ? key : NO_NODE);
    FOR_EACH_TS_NODE(part, parts) {
        if (ts_node_start_byte(part) > ts_node_start_byte(key))
            return node_text(part, program->text);
    }
    return node_text(key, program->text);
}

char *name_of_module(const Program *program, TSNode string)
{
    g_autofree char *path = name_of_key(program, string);
    return g_strdelimit(regex_remove(REGEX("^node:|[/.]v\\d+$"), path), "/", '.');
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

static char *resolve_variable(const Program *program, TSNode name, unsigned steps)
{
    Bindings bindings = scopes_lookup(program, name);
    if (bindings.count == 0)
        return node_text(name, program->text);
    /* An import wins over its fallback: `try: import yaml` and `except: yaml = None`. */
    for (size_t i = bindings.count; i-- > 0;) {
        if (bindings.items[i].import != NULL)
            return g_strdup(bindings.items[i].import);
    }
    size_t last = bindings.count - 1;
    while (last > 0 && bindings.items[last].appends)
        last--;
    return resolve(program, bindings.items[last].value, steps);
}

static char *resolve_callee(const Program *program, TSNode call, unsigned steps)
{
    TSNode callee = program_first(program, call);
    if (program_shape(program, call)->receiver == NULL)
        return resolve(program, callee, steps);
    TSNode receiver = program_receiver(program, call);
    if (!node_exists(receiver))
        return resolve(program, callee, steps);
    return join(resolve(program, receiver, steps), node_text(callee, program->text));
}

static char *resolve_result(const Program *program, TSNode call, unsigned steps)
{
    g_autofree char *callee = resolve_callee(program, call, steps);
    Strings importers = STRINGS("require", "import", "__import__", "importlib.import_module",
                                "module.createRequire()");
    bool imports = strings_contain(importers, callee);
    bool wraps = text_equal(callee, "util.promisify");
    bool selects = text_equal(callee, "getattr");
    g_autoptr(Nodes) arguments =
        program_arguments(program, imports || wraps || selects ? call : NO_NODE);
    if (imports && program_role(program, nodes_at(arguments, 0)) == ROLE_STRING)
        return name_of_module(program, nodes_at(arguments, 0));
    if (wraps)
        return resolve(program, nodes_at(arguments, 0), steps);
    if (selects && program_role(program, nodes_at(arguments, 1)) == ROLE_STRING)
        return join(resolve(program, nodes_at(arguments, 0), steps),
                    name_of_key(program, nodes_at(arguments, 1)));
    return g_strconcat(callee, "()", NULL);
}

static char *resolve(const Program *program, TSNode node, unsigned steps)
{
    node = program_unwrap(program, node);
    Role role = steps < STEP_LIMIT ? program_role(program, node) : ROLE_OTHER;
    if (role == ROLE_NAME)
        return resolve_variable(program, node, steps + 1);
    if (role == ROLE_CALL)
        return resolve_result(program, node, steps + 1);
    if (role != ROLE_MEMBER && role != ROLE_INDEX)
        return g_strdup(NAME_UNKNOWN);
    TSNode key = program_second(program, node);
    bool is_spelled = role == ROLE_MEMBER || program_role(program, key) == ROLE_STRING;
    return join(resolve(program, program_first(program, node), steps + 1),
                is_spelled ? name_of_key(program, key) : g_strdup(NAME_UNKNOWN));
}

char *name_of(const Program *program, TSNode expression)
{
    return resolve(program, expression, 0);
}

char *name_of_callee(const Program *program, TSNode call)
{
    return resolve_callee(program, call, 0);
}

TSNode name_follow(const Program *program, TSNode expression)
{
    expression = program_unwrap(program, expression);
    for (unsigned i = 0; i < STEP_LIMIT && program_role(program, expression) == ROLE_NAME; i++) {
        Bindings bindings = scopes_lookup(program, expression);
        if (bindings.count != 1 || !node_exists(bindings.items[0].value))
            break;
        expression = program_unwrap(program, bindings.items[0].value);
    }
    return expression;
}
