#include "checks/risky/code/variables.h"

#include "checks/risky/code/names.h"
#include "checks/risky/code/scopes.h"

enum { NESTING_LIMIT = 64 };

static uint32_t end_of_block(const Program *program, Trail trail)
{
    for (size_t steps = 1; steps < MIN(trail.length, NESTING_LIMIT); steps++) {
        if (program_role(program, trail_up(trail, steps)) == ROLE_BLOCK)
            return ts_node_end_byte(trail_up(trail, steps));
    }
    return G_MAXUINT32;
}

static Binding binding_of(const Program *program, Trail trail, TSNode name, TSNode value)
{
    return (Binding){
        .value = value,
        .start = MAX(ts_node_end_byte(name), node_exists(value) ? ts_node_end_byte(value) : 0),
        .reach = end_of_block(program, trail),
    };
}

/* Binds a name to its value, or each name of a tuple or an object's pattern to an unknown one. */
static void bind_target(Program *program, Trail trail, TSNode target, TSNode value)
{
    target = program_unwrap(program, target);
    Role role = program_role(program, target);
    if (role == ROLE_NAME)
        scopes_bind(program, target, binding_of(program, trail, target, value));
    g_autoptr(Nodes) parts =
        node_children(role == ROLE_LIST || role == ROLE_ENTRIES ? target : NO_NODE);
    FOR_EACH_TS_NODE(part, parts) {
        if (program_role(program, part) == ROLE_NAME)
            scopes_bind(program, part, binding_of(program, trail, part, NO_NODE));
    }
}

static void extend_target(Program *program, Trail trail, TSNode target, TSNode value,
                          bool only_outside)
{
    target = program_unwrap(program, target);
    if (program_role(program, target) == ROLE_NAME)
        scopes_extend(program, target, binding_of(program, trail, target, value), only_outside);
}

/* `const {exec: run} = require("child_process")` is an import by another spelling. */
static void bind_entries(Program *program, Trail trail, TSNode pattern, TSNode value)
{
    g_autofree char *module = name_of(program, value);
    g_autoptr(Nodes) entries = node_children(pattern);
    FOR_EACH_TS_NODE(entry, entries) {
        bool is_renamed = program_role(program, entry) == ROLE_PAIR;
        g_autofree char *key =
            name_of_key(program, is_renamed ? program_first(program, entry) : entry);
        TSNode name = is_renamed ? program_second(program, entry) : entry;
        if (program_role(program, name) != ROLE_NAME)
            continue;
        Binding binding = binding_of(program, trail, value, NO_NODE);
        binding.import = g_strconcat(module, ".", key, NULL);
        scopes_bind(program, name, binding);
    }
}

static void read_assignment(Program *program, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    TSNode target = program_first(program, node);
    TSNode value = program_second(program, node);
    if (program_role(program, target) == ROLE_ENTRIES && node_exists(value)) {
        bind_entries(program, trail, target, value);
    } else if (program_spells(program, node_field(node, "operator"), STRINGS("+="))) {
        extend_target(program, trail, target, value, false);
    } else {
        if (program_shape(program, node)->writes_outwards)
            extend_target(program, trail, target, value, true);
        bind_target(program, trail, target, value);
    }
}

/* The name or pattern in a parameter, without its type and its default. */
static TSNode target_of_parameter(const Program *program, TSNode node)
{
    while (node_exists(node) && program_role(program, node) != ROLE_NAME &&
           program_role(program, node) != ROLE_ENTRIES) {
        TSNode inner = NO_NODE;
        FOR_EACH_STRING(field, STRINGS("name", "pattern", "declarator"))
            inner = node_exists(inner) ? inner : node_field(node, field);
        node = node_exists(inner) ? inner : node_first_child(node);
    }
    return node;
}

static void read_parameters(Program *program, Trail trail)
{
    g_autoptr(Nodes) parameters = node_children(trail_up(trail, 0));
    FOR_EACH_TS_NODE(parameter, parameters)
        bind_target(program, trail, target_of_parameter(program, parameter), NO_NODE);
}

static void read_exposed(Program *program, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    if (!program_spells(program, node_field(node, "operator"), STRINGS("", "&")))
        return;
    g_autoptr(Nodes) names = node_children(node);
    FOR_EACH_TS_NODE(name, names)
        extend_target(program, trail, name, NO_NODE, false);
}

/* Calls that write into a variable: `parts.append(x)`, `sprintf(buffer, ...)`. */
static void read_call(Program *program, Trail trail)
{
    TSNode call = trail_up(trail, 0);
    TSNode method = program_method(program, call);
    TSNode arguments = program_second(program, call);
    Strings adders = STRINGS("append", "extend", "insert", "push", "unshift", "add", "WriteString");
    if (program_spells(program, method, adders)) {
        TSNode receiver = program_receiver(program, call);
        for (unsigned i = 0; i < NESTING_LIMIT && program_role(program, receiver) == ROLE_CALL; i++)
            receiver = program_receiver(program, receiver);
        extend_target(program, trail, receiver, arguments, false);
    } else if (program_spells(program, method, STRINGS("sprintf", "snprintf"))) {
        bind_target(program, trail, node_first_child(arguments), call);
    } else if (program_spells(program, method, STRINGS("strcat", "strncat", "strlcat"))) {
        extend_target(program, trail, node_first_child(arguments), arguments, false);
    }
}

static bool read_node(Trail trail, void *data)
{
    Program *program = data;
    TSNode node = trail_up(trail, 0);
    switch (program_role(program, node)) {
    case ROLE_IMPORT:
        program->language->read_import(program, node);
        return false;
    case ROLE_FUNCTION:
        bind_target(program, trail, program_first(program, node), NO_NODE);
        G_GNUC_FALLTHROUGH;
    case ROLE_METHOD:
    case ROLE_CLASS:
        scopes_open(program, node);
        bind_target(program, trail, node_field(node, "parameter"), NO_NODE);
        break;
    case ROLE_PARAMETERS:
        read_parameters(program, trail);
        break;
    case ROLE_ASSIGNMENT:
    case ROLE_LOOP:
        read_assignment(program, trail);
        break;
    case ROLE_EXPOSURE:
        read_exposed(program, trail);
        break;
    case ROLE_CALL:
        read_call(program, trail);
        break;
    default:
        break;
    }
    return true;
}

bool variables_read(Program *program, const Scan *scan, GError **error)
{
    return syntax_walk(scan, program->tree, read_node, program, error);
}
