#include "checks/risky/code/scopes.h"

#include "checks/risky/code/names.h"

enum { WILDCARD_LIMIT = 64, NESTING_LIMIT = 64 };

typedef struct {
    uint32_t start, end;
    unsigned parent; /* the file's scope, at index 0, is its own */
    bool is_class;
    GTree *names; /* each a GArray of Binding, in order */
} Scope;

static void scope_clear(void *scope)
{
    g_tree_unref(((Scope *)scope)->names);
}

static void binding_clear(void *binding)
{
    g_free(((Binding *)binding)->import);
}

static Scope *scope_at(const Program *program, unsigned index)
{
    return &g_array_index(program->scopes, Scope, index);
}

GArray *scopes_new(void)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    g_array_set_clear_func(scopes, scope_clear);
    Scope file = {.end = G_MAXUINT32, .names = string_map_new((GDestroyNotify)g_array_unref)};
    return g_array_append_val(scopes, file);
}

/* The innermost scope that holds a byte. */
static unsigned scope_around(const Program *program, uint32_t byte)
{
    unsigned low = 0;
    for (unsigned high = program->scopes->len; high - low > 1;) {
        unsigned middle = low + (high - low) / 2;
        *(scope_at(program, middle)->start <= byte ? &low : &high) = middle;
    }
    while (scope_at(program, low)->end <= byte)
        low = scope_at(program, low)->parent;
    return low;
}

static void open_scope(Program *program, TSNode node)
{
    Scope scope = {
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = scope_around(program, ts_node_start_byte(node)),
        .is_class = program_role(program, node) == ROLE_CLASS,
        .names = string_map_new((GDestroyNotify)g_array_unref),
    };
    g_array_append_val(program->scopes, scope);
}

static void add_binding(Scope *scope, const char *name, Binding binding)
{
    GArray *bindings = g_tree_lookup(scope->names, name);
    if (bindings == NULL) {
        bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
        g_array_set_clear_func(bindings, binding_clear);
        string_map_put(scope->names, name, bindings);
    }
    g_array_append_val(bindings, binding);
}

void scopes_import(Program *program, const char *name, const char *imported)
{
    add_binding(scope_at(program, 0), name, (Binding){.import = g_strdup(imported)});
}

void scopes_import_all(Program *program, const char *module)
{
    if (program->wildcard_imports->len < WILDCARD_LIMIT)
        g_ptr_array_add(program->wildcard_imports, g_strdup(module));
}

static uint32_t end_of_block(const Program *program, Trail trail)
{
    for (size_t steps = 1; steps < MIN(trail.length, NESTING_LIMIT); steps++) {
        if (program_role(program, trail_up(trail, steps)) == ROLE_BLOCK)
            return ts_node_end_byte(trail_up(trail, steps));
    }
    return G_MAXUINT32;
}

static void bind_name(Program *program, Trail trail, TSNode target, TSNode value, bool appends)
{
    target = program_unwrap(program, target);
    if (program_role(program, target) != ROLE_NAME)
        return;
    g_autofree char *name = node_text(target, program->text);
    Binding binding = {
        .value = value,
        .appends = appends,
        .start = MAX(ts_node_end_byte(target), node_exists(value) ? ts_node_end_byte(value) : 0),
        .reach = end_of_block(program, trail),
    };
    add_binding(scope_at(program, scope_around(program, ts_node_start_byte(target))), name,
                binding);
}

/* `const {exec: run} = require("child_process")` is an import by another spelling. */
static void bind_entries(Program *program, TSNode pattern, TSNode value)
{
    g_autofree char *module = name_of(program, value);
    g_autoptr(Nodes) entries = node_children(pattern);
    FOR_EACH_TS_NODE(entry, entries) {
        bool is_renamed = program_role(program, entry) == ROLE_PAIR;
        TSNode target = is_renamed ? program_second(program, entry) : entry;
        g_autofree char *key =
            node_text(is_renamed ? program_first(program, entry) : entry, program->text);
        g_autofree char *name = node_text(target, program->text);
        Binding binding = {
            .import = g_strconcat(module, ".", key, NULL),
            .start = ts_node_end_byte(value),
            .reach = G_MAXUINT32,
        };
        add_binding(scope_at(program, scope_around(program, ts_node_start_byte(target))), name,
                    binding);
    }
}

static void bind_assigned(Program *program, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    TSNode target = program_first(program, node);
    TSNode value = program_second(program, node);
    if (program_role(program, target) == ROLE_ENTRIES && node_exists(value))
        bind_entries(program, target, value);
    else
        bind_name(program, trail, target, value,
                  program_spells(program, node_field(node, "operator"), STRINGS("+=")));
}

static void bind_parameters(Program *program, Trail trail)
{
    g_autoptr(Nodes) parameters = node_children(trail_up(trail, 0));
    FOR_EACH_TS_NODE(parameter, parameters) {
        TSNode name = parameter;
        while (node_exists(name) && program_role(program, name) != ROLE_NAME) {
            TSNode inner = NO_NODE;
            FOR_EACH_STRING(field, STRINGS("name", "pattern", "declarator"))
                inner = node_exists(inner) ? inner : node_field(name, field);
            name = node_exists(inner) ? inner : node_first_child(name);
        }
        bind_name(program, trail, name, NO_NODE, false);
    }
}

/* Calls that write into a variable: `parts.append(x)`, `sprintf(buffer, ...)`. */
static void bind_filled(Program *program, Trail trail)
{
    TSNode call = trail_up(trail, 0);
    TSNode method = program_method(program, call);
    TSNode receiver = program_receiver(program, call);
    if (program_spells(program, method,
                       STRINGS("append", "extend", "push", "add", "WriteString"))) {
        for (unsigned i = 0; i < NESTING_LIMIT && program_role(program, receiver) == ROLE_CALL; i++)
            receiver = program_receiver(program, receiver);
        bind_name(program, trail, receiver, program_second(program, call), true);
        return;
    }
    bool formats = program_spells(program, method, STRINGS("sprintf", "snprintf", "asprintf"));
    bool appends = program_spells(program, method, STRINGS("strcat", "strncat", "strlcat"));
    if ((formats || appends) && !node_exists(receiver)) {
        g_autoptr(Nodes) arguments = program_arguments(program, call);
        bind_name(program, trail, nodes_at(arguments, 0), formats ? call : nodes_at(arguments, 1),
                  appends);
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
        bind_name(program, trail, program_first(program, node), NO_NODE, false);
        G_GNUC_FALLTHROUGH;
    case ROLE_METHOD:
    case ROLE_CLASS:
        open_scope(program, node);
        bind_name(program, trail, node_field(node, "parameter"), NO_NODE, false);
        break;
    case ROLE_PARAMETERS:
        bind_parameters(program, trail);
        break;
    case ROLE_ASSIGNMENT:
    case ROLE_LOOP:
        bind_assigned(program, trail);
        break;
    case ROLE_CALL:
        bind_filled(program, trail);
        break;
    default:
        break;
    }
    return true;
}

bool scopes_read(Program *program, const Scan *scan, GError **error)
{
    return syntax_walk(scan, program->tree, read_node, program, error);
}

/* How many of a name's bindings were made before a byte. */
static size_t count_before(const GArray *bindings, uint32_t byte)
{
    size_t low = 0;
    for (size_t high = bindings->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(bindings, Binding, middle).start <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Goes back from the last of `count` bindings to one that surely ran and replaced the others. */
static Bindings still_holding(const GArray *bindings, size_t count, uint32_t byte)
{
    const Binding *all = (const Binding *)bindings->data;
    size_t first = count - 1;
    while (first > 0 && (all[first].appends || all[first].reach <= byte)) {
        if (count - first == BINDING_LIMIT)
            return (Bindings){all + first, BINDING_LIMIT, true};
        first--;
    }
    return (Bindings){all + first, count - first, all[first].appends};
}

Bindings scopes_lookup(const Program *program, TSNode name)
{
    g_autofree char *text = node_text(name, program->text);
    uint32_t byte = ts_node_start_byte(name);
    unsigned own = scope_around(program, byte);
    for (unsigned index = own;; index = scope_at(program, index)->parent) {
        const Scope *scope = scope_at(program, index);
        const GArray *bindings = g_tree_lookup(scope->names, text);
        if (bindings != NULL && (index == own || !scope->is_class)) {
            /* A function runs after the scope around it is complete. */
            size_t count = index == own ? count_before(bindings, byte) : bindings->len;
            if (count > 0)
                return still_holding(bindings, count, index == own ? byte : G_MAXUINT32 - 1);
        }
        if (index == 0)
            return (Bindings){0};
    }
}
