#include "checks/change/names/modules.h"

enum { STARS_LIMIT = 256, DOTS_LIMIT = 8 };

static void module_free(void *data)
{
    g_free(((Module *)data)->path);
    g_free(data);
}

const Module *module_find(Codebase *codebase, const char *path, const char *name)
{
    static const Module unknown;
    const Dialect *dialect = dialect_of(path);
    if (!dialect->has_modules)
        return &unknown;
    if (codebase->modules == NULL)
        codebase->modules = string_map_new(module_free);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *key = g_strdup_printf("%d%s//%s", dialect->family, folder, name);
    if (!string_map_has(codebase->modules, key)) {
        Module found = dialect->family == FAMILY_PYTHON ? module_find_python(codebase, folder, name)
                       : dialect->family == FAMILY_GO   ? module_find_go(codebase, folder, name)
                                                      : module_find_script(codebase, folder, name);
        string_map_put(codebase->modules, key, g_memdup2(&found, sizeof found));
    }
    return g_tree_lookup(codebase->modules, key);
}

const Module *module_bound_by(Codebase *codebase, const Source *source, const Import *import)
{
    bool is_python = source->dialect->family == FAMILY_PYTHON;
    if (import->name != NULL && !is_python && !text_equal(import->name, "default"))
        return NULL;
    const char *dot = g_str_has_suffix(import->module, ".") ? "" : ".";
    g_autofree char *name = is_python && import->name != NULL
                                ? g_strconcat(import->module, dot, import->name, NULL)
                                : g_strdup(import->module);
    const Module *module = module_find(codebase, source->text->path, name);
    if (module->kind != MODULE_FOUND && module->kind != MODULE_LOST)
        return NULL;
    if (import->name == NULL)
        return module;
    /* A package may give the name of one of its modules to something else, and the default export
     * is the module itself only in CommonJS. */
    const Module *whole = module_find(codebase, source->text->path, import->module);
    const Source *giver =
        whole->kind == MODULE_FOUND ? codebase_source(codebase, whole->path) : NULL;
    if (!is_python)
        return giver != NULL && source_word(giver, "exports")->first != 0 ? module : NULL;
    const Import *again = giver != NULL ? g_tree_lookup(giver->by_local, import->name) : NULL;
    bool is_taken =
        giver != NULL && source_word(giver, import->name)->is_provided &&
        (again == NULL || module_find(codebase, whole->path, again->module)->path == NULL ||
         !text_equal(module_find(codebase, whole->path, again->module)->path, whole->path));
    return is_taken ? NULL : module;
}

/* A variable or a parameter can hide an import. */
static bool is_rebound(const Source *source, const char *name)
{
    return source_word(source, name)->bindings >
           (source->dialect->family == FAMILY_SCRIPT && !source_word(source, name)->is_imported);
}

const Module *module_of_member(Codebase *codebase, const Source *source, const Leaf *member)
{
    g_autoptr(GString) dotted = g_string_new(NULL);
    const Leaf *leaf = member;
    for (int i = 0; leaf->is_member && i < DOTS_LIMIT; i++) {
        leaf = leaf_step(source, leaf, -2);
        g_string_prepend(dotted, i > 0 ? "." : "");
        g_string_prepend_len(dotted, source->text->bytes + leaf->start, leaf->length);
    }
    const Import *import = leaf->is_name ? g_tree_lookup(source->by_local, dotted->str) : NULL;
    if (import == NULL || leaf->is_member || is_rebound(source, dotted->str))
        return NULL;
    return module_bound_by(codebase, source, import);
}

char *module_of_file(const char *path)
{
    return dialect_of(path)->family == FAMILY_GO ? g_path_get_dirname(path) : g_strdup(path);
}

static Answer either(Answer left, Answer right)
{
    return left == ANSWER_YES || right == ANSWER_YES ? ANSWER_YES : MIN(left, right);
}

static Answer provides(Codebase *codebase, const char *path, const char *name, GTree *seen);

static Answer stars_provide(Codebase *codebase, const Source *source, const char *name, GTree *seen)
{
    Answer answer = ANSWER_NO;
    FOR_EACH(const Import, star, source->stars) {
        const Module *module = module_find(codebase, source->text->path, star->module);
        if (module->kind != MODULE_FOUND || g_tree_nnodes(seen) > STARS_LIMIT)
            return either(answer, ANSWER_UNSURE);
        if (string_map_add(seen, module->path))
            answer = either(answer, provides(codebase, module->path, name, seen));
    }
    return answer;
}

static Answer package_provides(Codebase *codebase, const char *folder, const char *name)
{
    g_autoptr(GPtrArray) files = codebase_folder(codebase, folder, ".go");
    Answer answer = ANSWER_NO;
    for (guint i = 0; i < files->len && answer != ANSWER_YES; i++) {
        const TreeFile *file = files->pdata[i];
        if (!codebase_may_hold(codebase, file, name))
            continue;
        const Source *source = codebase_source(codebase, file->path);
        if (source != NULL && source_word(source, name)->is_provided)
            answer = ANSWER_YES;
        else if (source == NULL || (source->has_errors && strstr(source->text->bytes, name)))
            answer = ANSWER_UNSURE;
    }
    return answer;
}

/* The files and folders in a Python package are among its names. */
static bool has_submodule(Codebase *codebase, const char *path, const char *name)
{
    if (!text_equal(path_name(path), "__init__.py"))
        return false;
    g_autofree char *relative = g_strconcat(".", name, NULL);
    ModuleKind kind = module_find(codebase, path, relative)->kind;
    return kind == MODULE_FOUND || kind == MODULE_UNKNOWN;
}

static Answer provides(Codebase *codebase, const char *path, const char *name, GTree *seen)
{
    if (codebase_file(codebase, path) == NULL && codebase_has_folder(codebase, path))
        return package_provides(codebase, path, name);
    if (has_submodule(codebase, path, name))
        return ANSWER_YES;
    if (codebase_file(codebase, path) == NULL)
        return ANSWER_NO;
    const Source *source = codebase_source(codebase, path);
    if (source != NULL && source_word(source, name)->is_provided)
        return ANSWER_YES;
    if (source == NULL || source->is_open)
        return ANSWER_UNSURE;
    return stars_provide(codebase, source, name, seen);
}

Answer module_provides(Codebase *codebase, const char *path, const char *name)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    return provides(codebase, path, name, seen);
}

Answer module_stars_provide(Codebase *codebase, const Source *source, const char *name)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    return stars_provide(codebase, source, name, seen);
}
