#include "checks/syntax/bindings/scopes.h"

/* From deeper than DEPTH_LIMIT functions, a look-up goes straight on to the file's scope. */
enum { WILDCARD_LIMIT = 64, DEPTH_LIMIT = 64 };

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

static Scope *scope_at(const Syntax *syntax, unsigned index)
{
    return &g_array_index(syntax->scopes, Scope, index);
}

GArray *scopes_new(void)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    g_array_set_clear_func(scopes, scope_clear);
    Scope file = {.end = G_MAXUINT32, .names = string_map_new((GDestroyNotify)g_array_unref)};
    return g_array_append_val(scopes, file);
}

/* The innermost scope that holds a byte. */
static unsigned scope_around(const Syntax *syntax, uint32_t byte)
{
    unsigned low = 0;
    for (unsigned high = syntax->scopes->len; high - low > 1;) {
        unsigned middle = low + (high - low) / 2;
        *(scope_at(syntax, middle)->start <= byte ? &low : &high) = middle;
    }
    while (scope_at(syntax, low)->end <= byte)
        low = scope_at(syntax, low)->parent;
    return low;
}

void scopes_open(Syntax *syntax, TSNode node)
{
    Scope scope = {
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = scope_around(syntax, ts_node_start_byte(node)),
        .is_class = syntax_role(syntax, node) == ROLE_CLASS,
        .names = string_map_new((GDestroyNotify)g_array_unref),
    };
    g_array_append_val(syntax->scopes, scope);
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

void scopes_import(Syntax *syntax, const char *name, const char *imported)
{
    add_binding(scope_at(syntax, 0), name, (Binding){.import = g_strdup(imported)});
}

void scopes_import_all(Syntax *syntax, const char *module)
{
    if (syntax->wildcard_imports->len < WILDCARD_LIMIT)
        g_ptr_array_add(syntax->wildcard_imports, g_strdup(module));
}

/* The innermost scope from `index` outwards that has the name; NULL if none has. */
static Scope *scope_declaring(const Syntax *syntax, unsigned index, const char *name)
{
    for (unsigned steps = 1; index != 0 && !string_map_has(scope_at(syntax, index)->names, name);
         steps++)
        index = steps < DEPTH_LIMIT ? scope_at(syntax, index)->parent : 0;
    return string_map_has(scope_at(syntax, index)->names, name) ? scope_at(syntax, index) : NULL;
}

void scopes_bind(Syntax *syntax, TSNode name, Binding binding)
{
    g_autofree char *text = node_text(name, syntax->text);
    add_binding(scope_at(syntax, scope_around(syntax, ts_node_start_byte(name))), text, binding);
}

void scopes_extend(Syntax *syntax, TSNode name, Binding binding, bool only_outside)
{
    g_autofree char *text = node_text(name, syntax->text);
    unsigned own = scope_around(syntax, ts_node_start_byte(name));
    Scope *scope = scope_declaring(syntax, own, text);
    if (scope == NULL || (only_outside && scope == scope_at(syntax, own)))
        return;
    binding.appends = true;
    add_binding(scope, text, binding);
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
    return (Bindings){all + first, count - first};
}

Bindings scopes_lookup(const Syntax *syntax, TSNode name)
{
    g_autofree char *text = node_text(name, syntax->text);
    return scopes_lookup_at(syntax, text, ts_node_start_byte(name));
}

Bindings scopes_lookup_at(const Syntax *syntax, const char *text, uint32_t byte)
{
    unsigned own = scope_around(syntax, byte);
    for (unsigned index = own, steps = 1;;
         index = steps++ < DEPTH_LIMIT ? scope_at(syntax, index)->parent : 0) {
        const Scope *scope = scope_at(syntax, index);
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
