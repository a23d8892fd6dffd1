#include "checks/tests/plan/import_graph.h"

#include "checks/project/path_kind.h"
#include "checks/syntax/outline.h"
#include "gate/base/parallel.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { DISTANCE_LIMIT = 3, FILES_LIMIT = 5000 };
/* How many bytes are parsed, of one file and in all. */
enum { HEAD_LIMIT = 64 * KIB, PARSED_LIMIT = 16 * MIB };

char *imports_module_name(const char *path)
{
    const GRegex *stands_for_folder =
        REGEX("([^/]+)/(?:(?:__init__|index|mod)\\.\\w+|[^/]+\\.go)$");
    char *folder = regex_capture(stands_for_folder, path);
    return folder != NULL ? folder : regex_remove(REGEX("\\..*"), path_name(path));
}

typedef struct {
    const char *path;
    const Language *language;
    char *head;   /* the text, as far as it may have imports */
    GTree *names; /* every word of those imports; NULL until the text is parsed */
} Importer;

static void importer_free(void *data)
{
    Importer *importer = data;
    g_free(importer->head);
    g_clear_pointer(&importer->names, g_tree_unref);
    g_free(importer);
}

/* Most of a file follows its last import, and parsing that would take most of the time. */
static char *cut_to_imports(const Language *language, const char *text)
{
    int end = 0;
    FOR_EACH_MATCH(match, regex_constant(language->import_start), text)
        g_match_info_fetch_pos(match, 0, NULL, &end);
    if (end == 0)
        return g_strdup("");
    const char *blank_line = strstr(text + end, "\n\n") ?: strstr(text + end, "\n\r\n");
    size_t size = blank_line != NULL ? (size_t)(blank_line - text) + 1 : strlen(text);
    return g_strndup(text, MIN(size, HEAD_LIMIT));
}

static Importer *read_importer(const Project *project, const TreeFile *file)
{
    Importer *importer = g_new(Importer, 1);
    *importer = (Importer){file->path, language_for_imports(file->path)};
    g_autofree char *text = project_text(project->view, file);
    bool is_component = text != NULL && regex_finds(REGEX("\\.(vue|svelte)$"), file->path);
    const GRegex *markup = REGEX("(?:\\A|</script>)(?:[^<]++|<(?!script))*+(?:<script[^>]*+>)?");
    g_autofree char *scripts = is_component ? regex_replace(markup, text, "\n") : NULL;
    importer->head = cut_to_imports(importer->language, scripts ?: text ?: "");
    return importer;
}

/* In a very large project the tests are read first, and then what there is room for. */
static GPtrArray *read_importers(const Project *project, const char *dir)
{
    GPtrArray *importers = g_ptr_array_new_with_free_func(importer_free);
    for (int tests = true; tests >= false; tests--) {
        FOR_EACH(const TreeFile, file, project->files) {
            if (importers->len < FILES_LIMIT && path_below(dir, file->path) != NULL &&
                path_is_code(file->path) && language_for_imports(file->path) != NULL &&
                path_is_test_by_convention(file->path) == tests)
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

static bool mentions_any(const char *text, GTree *modules)
{
    const char *const letters = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-";
    bool found = false;
    while (!found && *(text += strcspn(text, letters)) != '\0') {
        size_t length = strspn(text, letters);
        g_autofree char *word = g_strndup(text, length);
        found = string_map_has(modules, word);
        text += length;
    }
    return found;
}

static void read_names(size_t index, void *importers)
{
    Importer *importer = list_at(importers, index);
    const Blob head = blob_of_string(importer->path, importer->head);
    g_autoptr(Outline) outline = outline_read(importer->language, &head);
    importer->names = string_map_new(NULL);
    FOR_EACH(const Import, import, outline->imports) {
        g_autofree char *words =
            g_strjoin(" ", import->module, import->name ?: "", import->local, NULL);
        regex_collect(REGEX("([\\w-]++)"), words, importer->names);
    }
}

/* Parses the files that may import one of `modules`, while `*parsed` is within its limit. */
static void parse_candidates(const GPtrArray *importers, GTree *modules, size_t *parsed)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    FOR_EACH(Importer, importer, importers) {
        if (importer->names != NULL || *parsed > PARSED_LIMIT ||
            !mentions_any(importer->head, modules))
            continue;
        *parsed += strlen(importer->head);
        g_ptr_array_add(candidates, importer);
    }
    parallel_for(candidates->len, g_get_num_processors(), read_names, candidates);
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
    FOR_EACH(Importer, importer, importers) {
        const char *source = importer->names != NULL ? imported_source(importer, modules) : NULL;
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
    size_t parsed = 0;
    for (unsigned distance = 1; distance <= DISTANCE_LIMIT; distance++) {
        g_autoptr(GTree) reached = modules;
        parse_candidates(importers, reached, &parsed);
        modules = step(importers, reached, distance, paths);
    }
    g_tree_unref(modules);
    return paths;
}
