#include "checks/tests/plan/import_graph.h"

#include "checks/project/path_kind.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { DISTANCE_LIMIT = 3, FILES_LIMIT = 5000 };

char *imports_module_name(const char *path)
{
    const GRegex *stands_for_folder =
        REGEX("([^/]+)/(?:(?:__init__|index|mod)\\.\\w+|[^/]+\\.go)$");
    char *folder = regex_capture(stands_for_folder, path);
    return folder != NULL ? folder : regex_remove(REGEX("\\..*"), path_name(path));
}

typedef struct {
    const char *path;
    GTree *names; /* every word on its import lines */
} Importer;

static void importer_free(void *data)
{
    g_tree_unref(((Importer *)data)->names);
    g_free(data);
}

static gboolean collect_words(void *line, G_GNUC_UNUSED void *value, void *names)
{
    regex_collect(REGEX("([\\w-]++)"), line, names);
    return false;
}

static Importer *read_importer(const Project *project, const TreeFile *file)
{
    const GRegex *import = REGEX(
        "(?m)^[ \\t]*+(?|(?:import|from|use|using|#include|require\\w*)\\b(.{1,300})|"
        "(?:\\w+ )?\"([\\w./-]+)\"$|.{0,200}?\\b(?:require\\(|from )['\"]([^'\"\\n]{1,300}))");
    g_autofree char *text = project_text(project->view, file);
    g_autoptr(GTree) lines = string_map_new(NULL);
    Importer *importer = g_new(Importer, 1);
    *importer = (Importer){file->path, string_map_new(NULL)};
    if (text != NULL)
        regex_collect(import, text, lines);
    g_tree_foreach(lines, collect_words, importer->names);
    return importer;
}

/* In a very large project the tests are read first, and then what there is room for. */
static GPtrArray *read_importers(const Project *project, const char *dir)
{
    GPtrArray *importers = g_ptr_array_new_with_free_func(importer_free);
    for (int tests = true; tests >= false; tests--) {
        FOR_EACH(const TreeFile, file, project->files) {
            if (importers->len < FILES_LIMIT && path_below(dir, file->path) != NULL &&
                path_is_code(file->path) && path_is_test_by_convention(file->path) == tests)
                g_ptr_array_add(importers, read_importer(project, file));
        }
    }
    return importers;
}

static void add_module(GTree *modules, const char *path, const char *source)
{
    g_autofree char *name = imports_module_name(path);
    if (!string_map_has(modules, name))
        string_map_put(modules, name, (char *)source);
}

static const char *imported_source(const Importer *importer, GTree *modules)
{
    FOR_EACH_NODE(node, importer->names) {
        const char *source = g_tree_lookup(modules, g_tree_node_key(node));
        if (source != NULL)
            return source;
    }
    return NULL;
}

/* Notes the files that import one of `modules`, and returns the modules that those are. */
static GTree *step(const GPtrArray *importers, GTree *modules, unsigned distance, GTree *paths)
{
    GTree *next = string_map_new(NULL);
    FOR_EACH(const Importer, importer, importers) {
        const char *source = imported_source(importer, modules);
        if (source == NULL || string_map_has(paths, importer->path))
            continue;
        const ImportPath path = {distance, source};
        string_map_put(paths, importer->path, g_memdup2(&path, sizeof path));
        add_module(next, importer->path, source);
    }
    return next;
}

GTree *imports_trace(const Project *project, const char *dir, const GPtrArray *sources)
{
    GTree *paths = string_map_new(g_free);
    if (sources->len == 0)
        return paths;
    g_autoptr(GPtrArray) importers = read_importers(project, dir);
    GTree *modules = string_map_new(NULL);
    FOR_EACH(const char, source, sources)
        add_module(modules, source, source);
    for (unsigned distance = 1; distance <= DISTANCE_LIMIT; distance++) {
        g_autoptr(GTree) reached = modules;
        modules = step(importers, reached, distance, paths);
    }
    g_tree_unref(modules);
    return paths;
}
