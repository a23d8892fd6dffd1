#include "checks/syntax/bindings/variables.h"

#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"
#include "checks/syntax/imports.h"
#include "gate/base/regex.h"

enum { NESTING_LIMIT = 64 };

static uint32_t end_of_block(const Syntax *syntax, Trail trail)
{
    for (size_t steps = 1; steps < MIN(trail.length, NESTING_LIMIT); steps++) {
        if (syntax_role(syntax, trail_up(trail, steps)) == ROLE_BLOCK)
            return ts_node_end_byte(trail_up(trail, steps));
    }
    return G_MAXUINT32;
}

static Binding binding_of(const Syntax *syntax, Trail trail, TSNode name, TSNode value)
{
    return (Binding){
        .value = value,
        .start = MAX(ts_node_end_byte(name), node_exists(value) ? ts_node_end_byte(value) : 0),
        .reach = end_of_block(syntax, trail),
    };
}

/* Binds a name to its value, or each name of a tuple or an object's pattern to an unknown one. */
static void bind_target(Syntax *syntax, Trail trail, TSNode target, TSNode value)
{
    target = syntax_unwrap(syntax, target);
    Role role = syntax_role(syntax, target);
    if (role == ROLE_NAME)
        scopes_bind(syntax, target, binding_of(syntax, trail, target, value));
    g_autoptr(Nodes) parts =
        node_children(role == ROLE_LIST || role == ROLE_ENTRIES ? target : NO_NODE);
    FOR_EACH_TS_NODE(part, parts) {
        TSNode name = syntax_unwrap(syntax, part);
        if (syntax_role(syntax, name) == ROLE_NAME)
            scopes_bind(syntax, name, binding_of(syntax, trail, name, NO_NODE));
    }
}

static void extend_target(Syntax *syntax, Trail trail, TSNode target, TSNode value,
                          bool only_outside)
{
    target = syntax_unwrap(syntax, target);
    if (syntax_role(syntax, target) == ROLE_NAME)
        scopes_extend(syntax, target, binding_of(syntax, trail, target, value), only_outside);
}

/* `const {exec: run} = require("child_process")` is an import by another spelling. */
static void bind_entries(Syntax *syntax, Trail trail, TSNode pattern, TSNode value)
{
    g_autofree char *module = name_of(syntax, value);
    g_autoptr(Nodes) entries = node_children(pattern);
    FOR_EACH_TS_NODE(entry, entries) {
        bool is_renamed = syntax_role(syntax, entry) == ROLE_PAIR;
        g_autofree char *key =
            name_of_key(syntax, is_renamed ? syntax_first(syntax, entry) : entry);
        TSNode name = is_renamed ? syntax_second(syntax, entry) : entry;
        if (syntax_role(syntax, name) != ROLE_NAME)
            continue;
        Binding binding = binding_of(syntax, trail, value, NO_NODE);
        binding.import = g_strconcat(module, ".", key, NULL);
        scopes_bind(syntax, name, binding);
    }
}

/* Go's `var x []T` starts empty. Outside a function, another file may fill it. */
static bool is_local_slice(const Syntax *syntax, Trail trail)
{
    return node_is(node_field(trail_up(trail, 0), "type"), "slice_type") &&
           end_of_block(syntax, trail) != G_MAXUINT32;
}

static void read_assignment(Syntax *syntax, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    TSNode target = syntax_first(syntax, node);
    TSNode value = syntax_second(syntax, node);
    if (syntax_role(syntax, target) == ROLE_ENTRIES && node_exists(value)) {
        bind_entries(syntax, trail, target, value);
    } else if (syntax_spells(syntax, node_field(node, "operator"),
                             STRINGS("+=", ".=", "||=", "?\?="))) {
        extend_target(syntax, trail, target, value, false);
    } else if (syntax_role(syntax, target) == ROLE_INDEX &&
               !node_exists(syntax_second(syntax, target))) {
        extend_target(syntax, trail, syntax_first(syntax, target), value, false); /* `$a[] = $b` */
    } else if (text_equal(syntax->language->name, "Go") &&
               syntax_role(syntax, syntax_unwrap(syntax, target)) == ROLE_INDEX) {
        extend_target(syntax, trail, syntax_first(syntax, syntax_unwrap(syntax, target)), value,
                      false);
    } else if (is_local_slice(syntax, trail) && !node_exists(value)) {
        bind_target(syntax, trail, target, node_field(node, "type"));
    } else {
        if (syntax_shape(syntax, node)->writes_outwards)
            extend_target(syntax, trail, target, value, true);
        bind_target(syntax, trail, target, value);
    }
}

/* Python's annotations bind nobody, so they do not count. */
static bool is_declared_number(const Syntax *syntax, TSNode parameter)
{
    TSNode type = node_field(parameter, "type");
    if (!node_exists(type) || node_is(type, "type"))
        return false;
    g_autofree char *text = node_text(type, syntax->text);
    return regex_finds(
        REGEX("^(?:\\?)?(u?(int|long|short)\\d*|[iuf](\\d+|size)|float\\d*|double|decimal|"
              "bool(ean)?|Integer|Long|Guid|UUID|Uuid|DateTime)\\??$"),
        text);
}

static void read_parameters(Syntax *syntax, Trail trail)
{
    g_autoptr(Nodes) parameters = node_children(trail_up(trail, 0));
    FOR_EACH_TS_NODE(parameter, parameters) {
        TSNode name = syntax_declared_name(syntax, parameter);
        if (syntax_role(syntax, name) == ROLE_NAME && is_declared_number(syntax, parameter)) {
            Binding binding = binding_of(syntax, trail, name, NO_NODE);
            binding.is_number = true;
            scopes_bind(syntax, name, binding);
        } else {
            bind_target(syntax, trail, name, NO_NODE);
        }
    }
}

static void read_exposed(Syntax *syntax, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    if (!syntax_spells(syntax, node_field(node, "operator"), STRINGS("", "&")))
        return;
    g_autoptr(Nodes) names = node_children(node);
    FOR_EACH_TS_NODE(name, names)
        extend_target(syntax, trail, name, NO_NODE, false);
}

/* Calls that write into a variable: `parts.append(x)`, `sprintf(buffer, ...)`. */
static void read_call(Syntax *syntax, Trail trail)
{
    TSNode call = trail_up(trail, 0);
    TSNode method = syntax_method(syntax, call);
    TSNode arguments = syntax_second(syntax, call);
    Strings adders = STRINGS("append", "extend", "insert", "push", "unshift", "add", "WriteString",
                             "Append", "AppendLine", "AppendFormat", "Add", "push_str");
    if (syntax_spells(syntax, method, adders)) {
        TSNode receiver = syntax_receiver(syntax, call);
        for (unsigned i = 0; i < NESTING_LIMIT && syntax_role(syntax, receiver) == ROLE_CALL; i++)
            receiver = syntax_receiver(syntax, receiver);
        extend_target(syntax, trail, receiver, arguments, false);
    } else if (syntax->language == &language_c &&
               syntax_spells(syntax, method, STRINGS("sprintf", "snprintf"))) {
        bind_target(syntax, trail, node_first_child(arguments), call);
    } else if (syntax_spells(syntax, method, STRINGS("strcat", "strncat", "strlcat"))) {
        extend_target(syntax, trail, node_first_child(arguments), arguments, false);
    }
}

/* Ruby's `text << more << rest`. */
static void read_operation(Syntax *syntax, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    if (!node_is(node, "binary") || !node_is(node_field(node, "operator"), "<<"))
        return;
    TSNode target = node;
    for (unsigned i = 0; i < NESTING_LIMIT && node_is(target, "binary"); i++)
        target = syntax_first(syntax, target);
    extend_target(syntax, trail, target, syntax_second(syntax, node), false);
}

static void bind_imports(Syntax *syntax, TSNode node)
{
    g_autoptr(GPtrArray) imports = imports_new();
    syntax->language->read_import(syntax, node, imports);
    FOR_EACH(const Import, import, imports) {
        g_autofree char *name =
            name_of_import(import->module, import->local != NULL ? import->name : NULL);
        if (import->local != NULL)
            scopes_import(syntax, import->local, name);
        else if (text_equal(import->name, IMPORT_ALL))
            scopes_import_all(syntax, name);
    }
}

static bool read_node(Trail trail, void *data)
{
    Syntax *syntax = data;
    TSNode node = trail_up(trail, 0);
    switch (syntax_role(syntax, node)) {
    case ROLE_IMPORT:
        bind_imports(syntax, node);
        return false;
    case ROLE_FUNCTION:
        bind_target(syntax, trail, syntax_first(syntax, node), NO_NODE);
        G_GNUC_FALLTHROUGH;
    case ROLE_METHOD:
    case ROLE_CLASS:
        scopes_open(syntax, node);
        FOR_EACH_STRING(field, STRINGS("parameter", "parameters"))
            bind_target(syntax, trail, node_field(node, field), NO_NODE);
        break;
    case ROLE_DECLARATION:
        if (syntax_shape(syntax, node)->second != NULL)
            read_assignment(syntax, trail);
        break;
    case ROLE_OPERATION:
        read_operation(syntax, trail);
        break;
    case ROLE_PARAMETERS:
        read_parameters(syntax, trail);
        break;
    case ROLE_ASSIGNMENT:
    case ROLE_LOOP:
        read_assignment(syntax, trail);
        break;
    case ROLE_EXPOSURE:
        read_exposed(syntax, trail);
        break;
    case ROLE_CALL:
        read_call(syntax, trail);
        break;
    default:
        break;
    }
    return true;
}

bool variables_read(Syntax *syntax, GError **error)
{
    syntax->scopes = scopes_new();
    syntax->wildcard_imports = g_ptr_array_new_with_free_func(g_free);
    return syntax_walk(syntax, read_node, syntax, error);
}
