#include "checks/tests/behavior/plan/subjects.h"

#include "checks/tests/behavior/plan/literal.h"
#include "checks/tests/logic/probes.h"
#include "gate/base/regex.h"

enum {
    SUBJECTS_LIMIT = 60,
    USERS_LIMIT = 20,
    STATEMENTS_LIMIT = 2000,
    VARIABLE_ROUNDS = 3,
    HELPER_SIZE = 400
};

GTree *module_words(const Module *module, Range range)
{
    GTree *words = string_map_new(NULL);
    g_autofree char *text = range_text(range, module->source->text->bytes);
    regex_collect(REGEX("([\\w$]++)"), text, words);
    return words;
}

bool module_uses_any(const Module *module, Range range, GTree *names)
{
    g_autoptr(GTree) words =
        g_tree_nnodes(names) > 0 ? module_words(module, range) : string_map_new(NULL);
    FOR_EACH_NODE(node, words) {
        if (string_map_has(names, g_tree_node_key(node)))
            return true;
    }
    return false;
}

static bool is_variable(const Item *item)
{
    return regex_finds(REGEX("^(assignment|variable_declarator|\\w*field_definition)$"),
                       item->node_type) &&
           !item->is_function && (item->parent == NULL || !item->parent->is_function);
}

/* The same however it is laid out or quoted. */
static char *wording_of(const Module *module, const Item *item)
{
    g_autofree char *text = range_text(item->whole, module->source->text->bytes);
    return regex_remove(REGEX("^[^=]*|\\s*\\n\\s*|['\"]|(?<=[,=])\\s+|,(?=\\s*[])}])"), text);
}

static void find_edited_variables(const Module *head, const Module *base, GTree *names)
{
    g_autoptr(GTree) old = string_map_new(g_free);
    FOR_EACH(const Item, item, base != NULL ? base->outline->items : NULL) {
        if (is_variable(item) && !string_map_has(old, item->qualified))
            string_map_put(old, item->qualified, wording_of(base, item));
    }
    FOR_EACH(const Item, item, head->outline->items) {
        g_autofree char *wording = is_variable(item) ? wording_of(head, item) : NULL;
        const char *before = wording != NULL ? g_tree_lookup(old, item->qualified) : NULL;
        if (before != NULL && !text_equal(before, wording) && !g_str_has_prefix(item->name, "__"))
            string_map_add(names, item->name);
        if (before != NULL)
            g_tree_remove(old, item->qualified);
    }
}

static GTree *find_changed_variables(Modules *modules)
{
    GTree *names = string_map_new(NULL);
    FOR_EACH(const Module, module, modules->searched) {
        if (module->change == NULL)
            continue;
        find_edited_variables(module, modules_on_base(modules, module), names);
        for (int round = 0; round < VARIABLE_ROUNDS; round++) {
            FOR_EACH(const Item, item, module->outline->items) {
                if (is_variable(item) && module_uses_any(module, item->whole, names))
                    string_map_add(names, item->name);
            }
        }
    }
    return names;
}

bool subjects_may_be_elsewhere(Modules *modules)
{
    g_autoptr(GTree) variables = find_changed_variables(modules);
    return g_tree_nnodes(variables) > 0;
}

GPtrArray *subjects_find(Modules *modules)
{
    GPtrArray *subjects = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GTree) variables = find_changed_variables(modules);
    size_t users = 0;
    /* The edited ones come first, as only they can be compared. */
    for (int change = FUNCTION_EDITED; change >= FUNCTION_SAME; change--) {
        FOR_EACH(Module, module, modules->searched) {
            FOR_EACH(const Function, function, module->source->functions) {
                if ((int)function->change == change && function->obstacle == NULL &&
                    subjects->len < SUBJECTS_LIMIT &&
                    (change != FUNCTION_SAME ||
                     (users < USERS_LIMIT &&
                      module_uses_any(module, function_range(function), variables) && ++users)))
                    g_ptr_array_add(subjects,
                                    g_memdup2(&(Subject){module, function}, sizeof(Subject)));
            }
        }
    }
    return subjects;
}

typedef struct {
    json_t *search;
    const json_t *risks;
    size_t subject;
    const Module *head;
    const Hunks *hunks; /* NULL if its file is unchanged */
    GTree *head_statements;
    json_t *constants;
    bool lacks_changes; /* it differs in a default or a constant, which any of its lines may use */
} Describer;

static bool is_changed(const Describer *self, const Statement *statement, bool is_base)
{
    if (statement == NULL || !is_base)
        return statement != NULL && statement->new_line > 0;
    return statement->kind != STATEMENT_IDLE && self->hunks != NULL &&
           !string_map_has(self->head_statements, statement->text->str);
}

static void place_risks(const Describer *self, const Statement *statement, unsigned probe)
{
    FOR_EACH_ITEM(risk, self->risks) {
        for (size_t i = 0; i < statement->lines->len; i++) {
            unsigned line = module_line(self->head, g_array_index(statement->lines, unsigned, i));
            if (json_get_int(risk, "line") != line || json_object_get(risk, "probe") != NULL ||
                !text_equal(json_get_text(risk, "path"), self->head->path))
                continue;
            json_put_int(risk, "probe", probe);
            json_array_append(json_object_get(self->search, "risks"), risk);
        }
    }
}

static void add_probes(const Describer *self, Module *module, const Function *function)
{
    bool is_base = module != self->head;
    json_t *probes = json_object_get(self->search, "probes");
    ProbeWriter writer = {module->source, module->probes, (unsigned)json_array_size(probes)};
    for (size_t i = 0; i < MIN(function->statements->len, STATEMENTS_LIMIT); i++) {
        const Statement *statement = function->statements->pdata[i];
        if (statement->place == PLACE_NOWHERE)
            continue;
        unsigned probe = probes_add(&writer, statement);
        bool is_own = is_changed(self, statement, is_base);
        unsigned line =
            is_base ? 0
                    : module_line(module, statement->new_line ?: node_first_line(statement->node));
        json_array_append_new(probes,
                              json_pack("{sb sI si sb sb sb}", "is_new_branch",
                                        is_own && is_changed(self, statement->parent, is_base),
                                        "subject", (json_int_t)self->subject, "line", line,
                                        "is_base", is_base, "is_changed", is_own, "marks_path",
                                        is_own || i == 0 || self->lacks_changes ||
                                            is_changed(self, statement->parent, is_base)));
        if (!is_base)
            place_risks(self, statement, probe);
    }
}

/* Those of the function, and of the variables and small functions that it uses. */
static void add_constants(const Describer *self, const Module *module, const Function *function)
{
    bool is_base = module != self->head;
    literal_collect(module, is_base, self->hunks, function->node, self->constants);
    g_autoptr(GTree) words = module_words(module, function_range(function));
    TSNode root = syntax_root(module->source->syntax);
    for (size_t i = module->outline->items->len; i-- > 0;) {
        const Item *item = module->outline->items->pdata[i];
        bool is_helper = item->is_function && item->whole.end - item->whole.start < HELPER_SIZE &&
                         item->line != function->line;
        if (!string_map_has(words, item->name) || (!is_helper && !is_variable(item)))
            continue;
        g_autofree char *text = range_text(item->whole, module->source->text->bytes);
        regex_collect(REGEX("([\\w$]++)"), text, words);
        literal_collect(module, is_base, self->hunks,
                        ts_node_descendant_for_byte_range(root, item->whole.start, item->whole.end),
                        self->constants);
    }
    FOR_EACH_STRING(word, STRINGS("round", "floor", "ceil", "trunc", "toFixed")) {
        if (string_map_has(words, word))
            json_array_append_new(json_object_get(self->constants, "numbers"), json_real(0.5));
    }
}

/* Of several with one name, the one in the same turn. */
static const Function *find_on_base(const Subject *subject, const Module *base)
{
    size_t turn = 0;
    FOR_EACH(const Function, other, subject->module->source->functions) {
        if (other == subject->function)
            break;
        turn += text_equal(other->name, subject->function->name);
    }
    FOR_EACH(const Function, old, base != NULL ? base->source->functions : NULL) {
        if (text_equal(old->name, subject->function->name) && turn-- == 0)
            return old->obstacle == NULL ? old : NULL;
    }
    return NULL;
}

static bool names_any(const Module *module, Strings variables)
{
    g_autoptr(GTree) names = string_map_new(NULL);
    FOR_EACH_STRING(variable, variables)
        string_map_add(names, variable);
    return module_uses_any(module, (Range){0, module->source->text->size}, names);
}

void subjects_describe(Modules *modules, const GPtrArray *subjects, const json_t *risks,
                       Strings granted, json_t *search)
{
    json_t *list = json_object_get(search, "subjects");
    FOR_EACH(const Subject, subject, subjects) {
        Module *head = subject->module;
        const Function *function = subject->function;
        g_autoptr(GTree) statements = string_map_new(NULL);
        bool has_changes = function->lacks_logic;
        FOR_EACH(const Statement, statement, function->statements) {
            string_map_add(statements, statement->text->str);
            has_changes |= statement->new_line > 0;
        }
        g_autoptr(json_t) constants = json_pack("{s[] s[] s[]}", "numbers", "texts", "patterns");
        const Describer self = {search,
                                risks,
                                json_array_size(list),
                                head,
                                head->change != NULL ? head->change->hunks : NULL,
                                statements,
                                constants,
                                !has_changes};
        add_probes(&self, head, function);
        add_constants(&self, head, function);
        Module *base = modules_on_base(modules, head);
        const Function *old =
            function->change != FUNCTION_ADDED ? find_on_base(subject, base) : NULL;
        if (old != NULL) {
            add_probes(&self, base, old);
            add_constants(&self, base, old);
        }
        json_array_append_new(
            list, json_pack("{so so si sb sb sb}", "name", json_text(function->name), "path",
                            json_text(head->path), "line", module_line(head, function->line),
                            "is_added", function->change == FUNCTION_ADDED, "is_edited",
                            function->change == FUNCTION_EDITED, "names_granted_variable",
                            names_any(head, granted)));
        json_array_append(json_object_get(search, "constants"), constants);
    }
}
