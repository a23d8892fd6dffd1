#include "checks/tests/behavior/plan/entries.h"

#include "checks/tests/behavior/plan/declared.h"
#include "checks/tests/behavior/plan/literal.h"
#include "checks/tests/logic/probes.h"
#include "checks/tests/plan/import_graph.h"
#include "gate/base/regex.h"

enum {
    CALLERS_LIMIT = 30,
    ENTRIES_LIMIT = 200,
    MEMBERS_LIMIT = 30,
    DISTANCE_LIMIT = 4,
    FRONT_LIMIT = 12
};

typedef struct {
    Modules *modules;
    const GPtrArray *subjects, *roots;
    json_t *entries;
    GHashTable *numbers;  /* a Callable, or the Item of a class, to its entry's index plus one */
    GHashTable *reaching; /* the Function that may lead to a root */
    GTree *names;         /* by which those are called */
} Finder;

static bool holds(const Function *outer, const Module *module, const Subject *subject)
{
    Range range = function_range(outer);
    Range inner = function_range(subject->function);
    return module == subject->module && range.start <= inner.start && inner.end <= range.end;
}

static bool holds_any(const Function *outer, const Module *module, const GPtrArray *subjects)
{
    FOR_EACH(const Subject, subject, subjects) {
        if (holds(outer, module, subject))
            return true;
    }
    return false;
}

static const json_t *find_counterpart(const json_t *parameter, const json_t *own, const json_t *old)
{
    FOR_EACH_ITEM(other, old) {
        if (text_equal(value_name(other), value_name(parameter)))
            return other;
    }
    const json_t *in_place = json_array_get(old, json_get_int(parameter, "at"));
    FOR_EACH_ITEM(other, own) {
        if (text_equal(value_name(other), value_name(in_place)))
            return NULL;
    }
    return json_get_bool(parameter, "by_name") ? NULL : in_place;
}

/* Marks those that only the head has. False if no call suits both sides. */
static bool match_parameters(json_t *own, const json_t *old)
{
    size_t required = 0;
    FOR_EACH_ITEM(parameter, old)
        required += !json_get_bool(parameter, "is_optional");
    FOR_EACH_ITEM(parameter, own) {
        const json_t *other = find_counterpart(parameter, own, old);
        if (other == NULL
                ? !json_get_bool(parameter, "is_optional")
                : json_get_bool(other, "spreads") != json_get_bool(parameter, "spreads") ||
                      (!json_get_bool(parameter, "by_name") &&
                       json_get_int(other, "at") != json_get_int(parameter, "at")))
            return false;
        if (other == NULL)
            json_put_bool(parameter, "is_new", true);
        /* Without a type that says otherwise, what the base took may still be passed. */
        if (!json_get_bool(parameter, "is_typed"))
            declared_merge(value_items(parameter), value_items(other));
        if (other != NULL && !json_get_bool(other, "is_optional")) {
            json_put_bool(parameter, "is_optional", false);
            required--;
        }
    }
    return required == 0;
}

static json_t *add_entry(Finder *self, const void *key, const Module *module, CallKind kind,
                         const char *name)
{
    Value *call = value_new_named("call", name);
    json_put_text(call, "kind", call_kind_names[kind]);
    if (kind < CALL_METHOD)
        json_put_text(call, "path", module->path);
    json_t *entry = json_pack("{so s[] s[] si sb}", "call", call, "subjects", "examples", "owner",
                              -1, "is_public", true);
    json_array_append_new(self->entries, entry);
    g_hash_table_insert(self->numbers, (void *)key,
                        GSIZE_TO_POINTER(json_array_size(self->entries)));
    return entry;
}

/* `old` is NULL if the base lacks the function. Takes both. */
static void put_parameters(json_t *entry, json_t *own, json_t *old)
{
    json_put_text(entry, "obstacle",
                  old == NULL                   ? "it is new"
                  : !match_parameters(own, old) ? "its parameters changed"
                                                : NULL);
    json_object_set_new(entry, "parameters", own);
    json_decref(old);
}

static void add_recording(const Finder *self, Module *module, const Callable *callable)
{
    const Statement *first = list_at(callable->function->statements, 0);
    if (first == NULL && callable->source->dialect->is_indented)
        return;
    bool is_expression = first != NULL && first->place == PLACE_EXPRESSION;
    g_autofree char *code = self->modules->language->write_recording(
        callable, (unsigned)json_array_size(self->entries) - 1,
        holds_any(callable->function, module, self->roots), is_expression);
    g_autofree char *line =
        first != NULL ? probes_indent(callable->source, first, code) : g_strdup(code);
    size_t at = first != NULL ? first->probe_at : callable->item->body.start + 1;
    insertions_wrap(module->recording, at, at, line, NULL, LAYER_PROBE, 1);
}

/* Its other signatures stand right before it. */
static bool is_overloaded(const Callable *callable)
{
    TSNode node = callable->function->node;
    TSNode parent = ts_node_parent(node);
    if (node_is(parent, "export_statement") || node_is(parent, "decorated_definition"))
        node = parent;
    do
        node = ts_node_prev_named_sibling(node);
    while (node_is(node, "comment"));
    node = node_is(node, "export_statement") ? node_field(node, "declaration") : node;
    g_autofree char *text = node_text(node, callable->source->text);
    return node_is(node, "function_signature") || node_is(node, "method_signature") ||
           regex_finds(REGEX("^(@.*\\s+)*?@[\\w.]*overload\\b"), text);
}

static json_int_t add_class(Finder *self, Module *module, const Callable *member);

static void add_callable(Finder *self, Module *module, const Callable *callable)
{
    if (g_hash_table_contains(self->numbers, callable) ||
        json_array_size(self->entries) >= ENTRIES_LIMIT)
        return;
    json_t *entry = add_entry(self, callable, module, callable->kind, callable->name);
    if (callable->kind >= CALL_METHOD)
        json_put_text(json_object_get(entry, "call"), "owner", callable->owner);
    if (is_overloaded(callable))
        json_put_bool(json_object_get(entry, "call"), "is_overloaded", true);
    add_recording(self, module, callable);
    Module *base = modules_on_base(self->modules, module);
    const Callable *old =
        module_find_callable(base, callable->kind, callable->owner, callable->name);
    unsigned work = 0;
    put_parameters(
        entry, declared_parameters((TypeScope){self->modules, module, 0, &work}, callable),
        old != NULL ? declared_parameters((TypeScope){self->modules, base, 0, &work}, old) : NULL);
    json_put_bool(entry, "is_public", callable->is_public);
    g_autofree char *text = node_text(callable->function->node, callable->source->text);
    if (regex_finds(REGEX("^(\\w+ )*async\\b|^[^{]*\\): Promise<"), text))
        json_put_bool(json_object_get(entry, "call"), "is_async", true);
    g_autoptr(GTree) words = module_words(module, callable->item->body);
    json_put_bool(entry, "takes_more", string_map_has(words, "arguments"));
    json_put_bool(entry, "takes_peer",
                  regex_finds(REGEX("(?s)^def __|\\b(?:self|this)\\.(\\w++).*\\bother\\.\\1\\b|"
                                    "\\bother\\.(\\w++).*\\b(?:self|this)\\.\\2\\b"),
                              text));
    literal_find_examples(module,
                          strrchr(callable->name, '.') != NULL ? strrchr(callable->name, '.') + 1
                                                               : callable->name,
                          json_object_get(entry, "examples"));
    for (size_t i = 0; i < self->subjects->len; i++) {
        if (holds(callable->function, module, self->subjects->pdata[i]))
            json_array_append_new(json_object_get(entry, "subjects"), json_integer((json_int_t)i));
    }
    if (callable->kind >= CALL_METHOD)
        json_put_int(entry, "owner", add_class(self, module, callable));
}

static const Item *find_class(const Module *module, const Item *like)
{
    FOR_EACH(const Item, item, module != NULL ? module->outline->items : NULL) {
        if (text_equal(item->node_type, like->node_type) &&
            text_equal(item->qualified, like->qualified))
            return item;
    }
    return NULL;
}

/* Gives the index of its constructor's entry, or -1. */
static json_int_t add_class(Finder *self, Module *module, const Callable *member)
{
    const Callable *constructor =
        module_find_callable(module, CALL_CONSTRUCTOR, member->owner, member->owner);
    const Item *class = member->item->parent;
    if (constructor != NULL) {
        add_callable(self, module, constructor);
    } else if (class != NULL && !g_hash_table_contains(self->numbers, class)) {
        Module *base = modules_on_base(self->modules, module);
        const Item *old = find_class(base, class);
        unsigned work = 0;
        put_parameters(
            add_entry(self, class, module, CALL_CONSTRUCTOR, member->owner),
            declared_class_parameters((TypeScope){self->modules, module, 0, &work}, class),
            old != NULL ? declared_class_parameters((TypeScope){self->modules, base, 0, &work}, old)
                        : NULL);
    }
    return (json_int_t)GPOINTER_TO_SIZE(
               g_hash_table_lookup(self->numbers, constructor ?: (const void *)class)) -
           1;
}

/* A special method is called wherever its class is used, and a nameless export by its module's
 * name. */
static void add_names(GTree *names, const Module *module, const Function *function)
{
    g_autofree char *name =
        regex_capture(REGEX("([\\w$]+)(?:\\.(?:prototype\\.)?(?:__\\w+__|constructor|toString))?$"),
                      function->name);
    g_autofree char *of_module = imports_module_name(module->path);
    string_map_add(
        names, name == NULL || regex_finds(REGEX("^(exports|function)$"), name) ? of_module : name);
}

/* Goes by names alone: a call that does not reach a subject is simply not kept. */
static void add_callers(Finder *self, bool is_first)
{
    g_autoptr(GTree) names = g_steal_pointer(&self->names);
    self->names = string_map_new(NULL);
    size_t limit = is_first ? ENTRIES_LIMIT : self->roots->len + CALLERS_LIMIT;
    FOR_EACH(Module, module, self->modules->searched) {
        FOR_EACH(Function, function, module->source->functions) {
            if (g_hash_table_size(self->reaching) < limit &&
                !g_hash_table_contains(self->reaching, function) &&
                (is_first ? holds_any(function, module, self->roots)
                          : module_uses_any(module, function_range(function), names))) {
                g_hash_table_add(self->reaching, function);
                add_names(self->names, module, function);
            }
        }
        FOR_EACH(const Callable, callable, module->callables) {
            if (g_hash_table_contains(self->reaching, callable->function))
                add_callable(self, module, callable);
        }
    }
}

/* They set an object up, and show what has become of it. A subclass may inherit a subject. */
static void add_members(Finder *self, Module *module, GTree *classes)
{
    g_autoptr(GTree) counts = string_map_new(NULL);
    FOR_EACH(const Callable, callable, module->callables) {
        if (callable->owner == NULL || !callable->is_public)
            continue;
        const Item *class = callable->item->parent;
        g_autoptr(GTree) bases = module_words(
            module, class != NULL ? (Range){class->name_range.end,
                                            MAX(class->body.start, class->name_range.end)}
                                  : (Range){0});
        bool is_wanted = string_map_has(classes, callable->owner);
        FOR_EACH_NODE(node, bases)
            is_wanted |= string_map_has(classes, g_tree_node_key(node));
        size_t count = string_map_tally(counts, callable->owner);
        if (is_wanted && count < MEMBERS_LIMIT)
            add_callable(self, module, callable);
    }
}

/* Names do not lead to a subject that is called from a table or a list. A package's few functions
 * are then the likeliest way in. */
static void add_front(Finder *self, Module *module)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH(Callable, callable, module->is_index ? module->callables : NULL) {
        if (callable->is_public && callable->kind == CALL_FUNCTION)
            g_ptr_array_add(functions, callable);
    }
    FOR_EACH(const Callable, callable, functions->len <= FRONT_LIMIT ? functions : NULL)
        add_callable(self, module, callable);
}

void entries_describe(Modules *modules, const GPtrArray *subjects, const GPtrArray *roots,
                      json_t *search)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reaching = g_hash_table_new(NULL, NULL);
    Finder finder = {modules,
                     subjects,
                     roots,
                     json_object_get(search, "entries"),
                     numbers,
                     reaching,
                     string_map_new(NULL)};
    for (int distance = 0; distance <= DISTANCE_LIMIT; distance++)
        add_callers(&finder, distance == 0);
    g_tree_unref(finder.names);
    g_autoptr(GTree) classes = string_map_new(NULL);
    FOR_EACH(const Module, module, modules->searched) {
        FOR_EACH(const Callable, callable, module->callables) {
            if (callable->owner != NULL && g_hash_table_contains(numbers, callable))
                string_map_add(classes, callable->owner);
        }
    }
    FOR_EACH(Module, module, modules->searched)
        add_front(&finder, module);
    FOR_EACH(Module, module, modules->searched)
        add_members(&finder, module, classes);
}
