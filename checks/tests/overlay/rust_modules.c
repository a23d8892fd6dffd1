#include "checks/tests/overlay/rust_modules.h"

#include "checks/syntax/cache.h"
#include "gate/base/regex.h"

struct RustSources {
    const GPtrArray *files;
    GTree *renames; /* each of a renamed file's two paths, by the other */
    GTree *pieces;
};

static bool is_rust(const char *path)
{
    return g_str_has_suffix(path, ".rs");
}

static bool is_added(const ChangedFile *file)
{
    return file != NULL && file->before.mode == FILE_ABSENT;
}

static bool is_deleted(const ChangedFile *file)
{
    return file != NULL && file->after.mode == FILE_ABSENT;
}

static const ChangedFile *find_file(const RustSources *sources, const char *path)
{
    const Change sorted = {.files = (GPtrArray *)sources->files};
    return change_find_file(&sorted, path);
}

/* `cart.rs` and `cart/mod.rs` are one module, however little they have in common. */
static char *other_name(const RustSources *sources, const char *path)
{
    const char *renamed = g_tree_lookup(sources->renames, path);
    if (renamed != NULL)
        return g_strdup(renamed);
    g_autofree char *stem = regex_remove(REGEX("(/mod)?\\.rs$"), path);
    return g_strconcat(stem, g_str_has_suffix(path, "/mod.rs") ? ".rs" : "/mod.rs", NULL);
}

const TreeFile *rust_module_renamed(const RustSources *sources, const ChangedFile *file)
{
    if (!is_rust(file->path) || (!is_added(file) && !is_deleted(file)))
        return NULL;
    g_autofree char *path = other_name(sources, file->path);
    const ChangedFile *other = is_rust(path) ? find_file(sources, path) : NULL;
    if (is_added(file))
        return is_deleted(other) ? &other->before : NULL;
    return is_added(other) ? &other->after : NULL;
}

bool rust_module_takes_along(const RustSources *sources, const ChangedFile *file)
{
    g_autofree char *folder = regex_capture(REGEX("^(.+?)/(?:tests?/.*|[^/]*)\\.rs$"), file->path);
    if (folder == NULL)
        return false;
    FOR_EACH_STRING(ending, STRINGS(".rs", "/mod.rs", "/lib.rs", "/main.rs")) {
        g_autofree char *path = g_strconcat(folder, ending, NULL);
        const ChangedFile *module = find_file(sources, path);
        bool alike =
            (is_added(file) && is_added(module)) || (is_deleted(file) && is_deleted(module));
        /* Cargo finds the files of a `tests` folder by itself, so only a source can be above. */
        if (alike && module != file && regex_finds(REGEX("(^|/)src/"), path) &&
            rust_module_renamed(sources, module) == NULL)
            return true;
    }
    return false;
}

static void blank(char *text, size_t start, size_t end)
{
    memset(text + start, ' ', end - start);
}

/* Each test, and each line that may be a helper's. Imports follow the code that they name, and the
 * module around the tests may get another name. */
static void collect_pieces(const char *path, const char *text, GTree *pieces)
{
    g_autoptr(Outline) outline = outline_cached(path, text);
    FOR_EACH(const Item, test, outline->tests) {
        g_autofree char *whole = range_text(test->whole, text);
        g_autofree char *dense = regex_remove(REGEX("\\s++"), whole);
        string_map_put(pieces, dense, NULL);
    }
    g_autofree char *rest = g_strdup(text);
    FOR_EACH(const Import, import, outline->imports)
        blank(rest, import->statement.start, import->statement.end);
    FOR_EACH(const Item, module, outline->modules) {
        if (module->body.end > 0)
            blank(rest, module->name_range.start - strlen("mod "), module->body.start + 1);
    }
    FOR_EACH(const Item, item, outline->test_only) {
        g_autofree char *lines = range_text(item->is_nested ? (Range){0} : item->whole, rest);
        regex_collect(REGEX("(?m)^[ \\t]*+(?!//)(.*\\S)"), lines, pieces);
    }
}

static GTree *list_renames(const Change *change)
{
    GTree *renames = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, change->files) {
        if (is_added(file) || is_deleted(file) || text_equal(file->before.path, file->after.path))
            continue;
        string_map_put(renames, file->before.path, (char *)file->after.path);
        string_map_put(renames, file->after.path, (char *)file->before.path);
    }
    return renames;
}

RustSources *rust_sources_new(const FoundSuite *suite, const CheckInput *input,
                              const GPtrArray *files)
{
    RustSources *sources = g_new(RustSources, 1);
    *sources = (RustSources){files, list_renames(input->change), string_map_new(NULL)};
    FOR_EACH(const ChangedFile, file, files) {
        bool is_source = is_rust(file->path) && !suite_owns(suite, file->path);
        g_autofree char *text = is_source ? project_text(input->view, &file->after) : NULL;
        if (outline_may_have_tests(file->path, text))
            collect_pieces(file->path, text, sources->pieces);
    }
    return sources;
}

void rust_sources_free(RustSources *sources)
{
    g_tree_unref(sources->renames);
    g_tree_unref(sources->pieces);
    g_free(sources);
}

bool rust_tests_only_moved(const RustSources *sources, const char *path, const char *before,
                           const char *after)
{
    if (!is_rust(path) || before == NULL || after == NULL)
        return false;
    g_autoptr(GTree) old = string_map_new(NULL);
    g_autoptr(GTree) new = string_map_new(NULL);
    collect_pieces(path, before, old);
    collect_pieces(path, after, new);
    FOR_EACH_NODE(node, new) {
        if (!string_map_has(old, g_tree_node_key(node)))
            return false;
    }
    FOR_EACH_NODE(node, old) {
        if (!string_map_has(sources->pieces, g_tree_node_key(node)))
            return false;
    }
    return g_tree_nnodes(new) < g_tree_nnodes(old);
}
