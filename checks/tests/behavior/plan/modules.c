#include "checks/tests/behavior/plan/modules.h"

#include "checks/project/path_kind.h"
#include "checks/tests/plan/import_graph.h"
#include "gate/base/regex.h"

enum { IMPORTERS_LIMIT = 24, DISTANCE_LIMIT = 2, PROJECT_LIMIT = 3000, MODULES_LIMIT = 200 };

static void callable_free(void *data)
{
    Callable *callable = data;
    g_free(callable->owner);
    g_free(callable->name);
    g_free(callable);
}

static void module_free(void *data)
{
    Module *module = data;
    if (module == NULL)
        return;
    g_free(module->path);
    outline_unref(module->outline);
    g_ptr_array_unref(module->callables);
    insertions_free(module->probes);
    insertions_free(module->recording);
    g_free(module->scrubbed);
    g_clear_pointer(&module->own_source, logic_source_free);
    g_free(module);
}

static void find_callables(const Modules *modules, Module *module)
{
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    FOR_EACH(Item, item, module->outline->items) {
        if (item->is_function && item->body.end > 0)
            g_hash_table_insert(items, GSIZE_TO_POINTER(item->body.start), item);
    }
    FOR_EACH(const Function, function, module->source->functions) {
        TSNode body = node_field(function->node, "body");
        const Item *item =
            node_exists(body)
                ? g_hash_table_lookup(items, GSIZE_TO_POINTER(ts_node_start_byte(body)))
                : NULL;
        Callable callable = {module->source, item, function};
        if (item != NULL && function->obstacle == NULL && modules->language->classify(&callable))
            g_ptr_array_add(module->callables, g_memdup2(&callable, sizeof callable));
    }
}

static Module *module_new(const Modules *modules, const char *path, const LogicSource *source,
                          size_t mark_size)
{
    GString *scrubbed = g_string_new(NULL);
    scrubber_append(modules->scrubber, source->text->bytes, source->text->size, scrubbed);
    Module *module = g_new(Module, 1);
    *module = (Module){g_strdup(path),
                       source,
                       .mark_size = mark_size,
                       .outline = outline_of_syntax(source->syntax),
                       .callables = g_ptr_array_new_with_free_func(callable_free),
                       .probes = insertions_new(),
                       .recording = insertions_new(),
                       .scrubbed = g_string_free(scrubbed, false)};
    module->has_secrets = !text_equal(module->scrubbed, source->text->bytes);
    find_callables(modules, module);
    return module;
}

static Module *read_module(const Modules *modules, const Project *project, const char *path)
{
    g_autoptr(TreeFile) file = tree_find(project->view, &project->commit, path, NULL);
    size_t mark_size = 0;
    LogicSource *source =
        file != NULL && tree_file_is_regular(file) && driver_language_of(path) == modules->language
            ? logic_source_load(project->view, &project->commit, path, &mark_size, NULL)
            : NULL;
    Module *module = source != NULL ? module_new(modules, path, source, mark_size) : NULL;
    if (module != NULL)
        module->own_source = source;
    return module;
}

static Module *in_head(Modules *modules, const char *path)
{
    if (!string_map_has(modules->in_head, path) && g_tree_nnodes(modules->in_head) < MODULES_LIMIT)
        string_map_put(modules->in_head, path, read_module(modules, &modules->head, path));
    return g_tree_lookup(modules->in_head, path);
}

Module *modules_on_base(Modules *modules, const Module *module)
{
    const char *path = module->change != NULL ? module->change->file->before.path : module->path;
    if (!string_map_has(modules->in_base, module->path))
        string_map_put(modules->in_base, module->path,
                       path != NULL ? read_module(modules, &modules->base, path) : NULL);
    return g_tree_lookup(modules->in_base, module->path);
}

Modules *modules_new(const CheckInput *input, const ObjectId *tested, const LogicChange *change,
                     const DriverLanguage *language)
{
    Modules *modules = g_new(Modules, 1);
    *modules = (Modules){input->policy,
                         language,
                         change,
                         {input->view, *tested},
                         {input->view, *change_baseline(input->change, tested)},
                         string_map_new(module_free),
                         string_map_new(module_free),
                         g_ptr_array_new(),
                         scrubber_new(input->policy, NULL)};
    FOR_EACH(const SourceChange, file, change->files) {
        if (file->after == NULL || driver_language_of(file->file->path) != language)
            continue;
        Module *module = module_new(modules, file->file->path, file->after, file->mark_size);
        module->change = file;
        string_map_put(modules->in_head, module->path, module);
        g_ptr_array_add(modules->searched, module);
    }
    return modules;
}

void modules_free(Modules *modules)
{
    project_clear(&modules->head);
    project_clear(&modules->base);
    g_tree_unref(modules->in_head);
    g_tree_unref(modules->in_base);
    g_ptr_array_unref(modules->searched);
    scrubber_free(modules->scrubber);
    g_free(modules);
}

static bool is_source(const Modules *modules, const char *path)
{
    return driver_language_of(path) == modules->language && !path_is_test(modules->policy, path);
}

static const GPtrArray *list_files(Modules *modules)
{
    if (modules->head.files == NULL)
        project_list(&modules->head, NULL);
    return modules->head.files;
}

static void add_searched(Modules *modules, Module *module)
{
    if (module != NULL && !g_ptr_array_find(modules->searched, module, NULL))
        g_ptr_array_add(modules->searched, module);
}

static void add_indexes(Modules *modules, const GPtrArray *files, const GPtrArray *changed)
{
    FOR_EACH(const TreeFile, file, files) {
        g_autofree char *folder =
            regex_capture(REGEX("^(.*/|)(?:__init__|index)\\.\\w+$"), file->path);
        FOR_EACH(const char, path, folder != NULL ? changed : NULL) {
            Module *module = g_str_has_prefix(path, folder) ? in_head(modules, file->path) : NULL;
            if (module != NULL)
                module->is_index = true;
            add_searched(modules, module);
        }
    }
}

void modules_add_importers(Modules *modules, const char *dir)
{
    if (list_files(modules) == NULL)
        return;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH(TreeFile, file, modules->head.files) {
        const char *below = path_below(dir, file->path);
        if (below != NULL && is_source(modules, file->path) && logic_is_for_tests(below))
            g_ptr_array_add(files, file);
    }
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH(const Module, module, files->len <= PROJECT_LIMIT ? modules->searched : NULL)
        g_ptr_array_add(changed, module->path);
    const Project sources = {modules->head.view, modules->head.commit, files};
    g_autoptr(GTree) importers = imports_trace(&sources, dir, changed);
    add_indexes(modules, files, changed);
    size_t limit = modules->searched->len + IMPORTERS_LIMIT;
    for (unsigned distance = 1; distance <= DISTANCE_LIMIT; distance++) {
        FOR_EACH_NODE(node, importers) {
            const ImportPath *path = g_tree_node_value(node);
            Module *module = path->distance == distance && modules->searched->len < limit
                                 ? in_head(modules, g_tree_node_key(node))
                                 : NULL;
            add_searched(modules, module);
        }
    }
}

static const Item *find_in(const Module *module, const char *name)
{
    FOR_EACH(const Item, item, module->outline->items) {
        if (item->parent == NULL && !item->is_function && text_equal(item->name, name) &&
            item->whole.end - item->whole.start > strlen(name))
            return item;
    }
    return NULL;
}

/* By the last word of the module's name, as import_graph.h goes. */
static const Item *find_imported(Modules *modules, Module **module, const Import *import)
{
    g_autofree char *wanted =
        regex_capture(REGEX("([\\w-]+)(?:\\.[cm]?[jt]sx?)?$"), import->module);
    FOR_EACH(const TreeFile, file, list_files(modules)) {
        g_autofree char *name = wanted != NULL && strstr(file->path, wanted) != NULL
                                    ? imports_module_name(file->path)
                                    : NULL;
        Module *other = name != NULL && text_equal(name, wanted) && is_source(modules, file->path)
                            ? in_head(modules, file->path)
                            : NULL;
        bool has_own_name = import->name != NULL && !text_equal(import->name, "default");
        const Item *item =
            other != NULL ? find_in(other, has_own_name ? import->name : import->local) : NULL;
        if (item != NULL) {
            *module = other;
            return item;
        }
    }
    return NULL;
}

const Item *modules_find_declaration(Modules *modules, Module **module, const char *name)
{
    const Item *own = find_in(*module, name);
    FOR_EACH(const Import, import, own == NULL ? (*module)->outline->imports : NULL) {
        if (text_equal(import->local, name))
            return find_imported(modules, module, import);
    }
    return own;
}

const Callable *module_find_callable(const Module *module, CallKind kind, const char *owner,
                                     const char *name)
{
    const Callable *last = NULL;
    FOR_EACH(const Callable, callable, module != NULL ? module->callables : NULL) {
        if (callable->kind == kind && text_equal(callable->owner, owner) &&
            text_equal(callable->name, name))
            last = callable;
    }
    return last;
}

unsigned module_line(const Module *module, unsigned line)
{
    return module->change != NULL ? source_change_line(module->change, line) : line;
}
