#include "checks/tests/rust_modules.h"

#include "checks/tests/declarations.h"
#include "checks/tests/patterns.h"
#include "checks/tests/rust_items.h"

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

static const ChangedFile *find_file(const GPtrArray *files, const char *path)
{
    const Change sorted = {.files = (GPtrArray *)files};
    return change_find_file(&sorted, path);
}

/* `cart.rs` and `cart/mod.rs` are one module, however little they have in common. */
static char *other_name(const Change *change, const char *path)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        if (is_added(file) || is_deleted(file) || text_equal(file->before.path, file->after.path))
            continue;
        if (text_equal(file->before.path, path) || text_equal(file->after.path, path))
            return g_strdup(text_equal(file->path, path) ? file->before.path : file->path);
    }
    g_autofree char *stem = pattern_remove(REGEX("(/mod)?\\.rs$"), path);
    return g_strconcat(stem, g_str_has_suffix(path, "/mod.rs") ? ".rs" : "/mod.rs", NULL);
}

const TreeFile *rust_module_twin(const Change *change, const GPtrArray *files,
                                 const ChangedFile *file)
{
    if (!is_rust(file->path) || (!is_added(file) && !is_deleted(file)))
        return NULL;
    g_autofree char *path = other_name(change, file->path);
    const ChangedFile *other = is_rust(path) ? find_file(files, path) : NULL;
    if (is_added(file))
        return is_deleted(other) ? &other->before : NULL;
    return is_added(other) ? &other->after : NULL;
}

bool rust_module_takes_along(const Change *change, const GPtrArray *files, const ChangedFile *file)
{
    g_autofree char *folder =
        pattern_capture(REGEX("^(.+?)/(?:tests?/.*|[^/]*)\\.rs$"), file->path);
    if (folder == NULL)
        return false;
    FOR_EACH_STRING(ending, STRINGS(".rs", "/mod.rs", "/lib.rs", "/main.rs")) {
        g_autofree char *path = g_strconcat(folder, ending, NULL);
        const ChangedFile *module = find_file(files, path);
        bool alike =
            (is_added(file) && is_added(module)) || (is_deleted(file) && is_deleted(module));
        /* Cargo finds the files of a `tests` folder by itself, so only a source can be above. */
        if (alike && module != file && pattern_finds(REGEX("(^|/)src/"), path) &&
            rust_module_twin(change, files, module) == NULL)
            return true;
    }
    return false;
}

struct RustSources {
    GTree *pieces;
};

/* Each test, and each line that may be a helper's. Imports follow the code that they name. */
static void collect_pieces(const char *path, const char *text, GTree *pieces)
{
    g_autoptr(GPtrArray) tests = declarations_find(path, text);
    FOR_EACH(const Declaration, test, tests) {
        g_autofree char *dense = pattern_remove(REGEX("\\s++"), test->text);
        string_map_put(pieces, dense, NULL);
    }
    g_autofree char *part = rust_items_of_tests(text);
    g_autofree char *rest = pattern_remove(REGEX("(?m)^[ \\t]*+use [^;]*+;"), part);
    pattern_collect(REGEX("(?m)^[ \\t]*+(?!mod \\w++ \\{|//)(.*\\S)"), rest, pieces);
}

RustSources *rust_sources_new(const FoundSuite *suite, View *view, const GPtrArray *files)
{
    RustSources *sources = g_new(RustSources, 1);
    sources->pieces = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, files) {
        bool is_source = is_rust(file->path) && !suite_owns(suite, file->path);
        g_autofree char *text = is_source ? project_text(view, &file->after) : NULL;
        if (text != NULL)
            collect_pieces(file->path, text, sources->pieces);
    }
    return sources;
}

void rust_sources_free(RustSources *sources)
{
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
