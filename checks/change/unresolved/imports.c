/* New imports that lead nowhere. */
#include "checks/change/names/crates.h"
#include "checks/change/names/manifests.h"
#include "checks/change/names/modules.h"
#include "checks/change/names/standard.h"
#include "checks/change/unresolved/suspects.h"
#include "gate/base/regex.h"

static void check_module(const Inquiry *inquiry, const Import *import)
{
    const Module *module = module_find(inquiry->codebase, inquiry->path, import->module);
    bool is_go = inquiry->source->dialect->family == FAMILY_GO;
    if (module->kind == MODULE_MISSING || (module->kind == MODULE_LOST && is_go))
        suspect_add_file(inquiry, import->line, module->path, import->module);
    else if (module->kind == MODULE_FOREIGN &&
             !g_hash_table_contains(inquiry->source->conditional, import) &&
             source_word(inquiry->source, "importorskip")->first == 0)
        suspect_add_package(inquiry, import->line, module->path);
    if (module->kind != MODULE_FOUND || import->name == NULL || *import->name == '*' ||
        g_str_has_prefix(import->name, "__"))
        return;
    g_autofree char *folder = g_path_get_dirname(module->path);
    g_autofree char *submodule = path_join(folder, import->name);
    bool is_package = text_equal(path_name(module->path), "__init__.py");
    /* A package that imports one of its modules does not thereby make it exist. */
    bool is_own = is_package && text_equal(module->path, inquiry->path) &&
                  source_word(inquiry->source, import->name)->bindings == 0 &&
                  codebase_named(inquiry->codebase, import->name) == NULL;
    if ((is_own || module_provides(inquiry->codebase, module->path, import->name) == ANSWER_NO) &&
        !(is_package && path_may_be_built(inquiry->codebase, submodule)))
        suspect_add(inquiry, SUSPECT_EXPORT, import->line, import->name,
                    "`%s` is imported from `%s`, which does not %s it", import->name, module->path,
                    inquiry->source->dialect->family == FAMILY_SCRIPT ? "export" : "define");
}

static void check_defined(const Inquiry *inquiry, const Import *import, const char *separator)
{
    if (import->name != NULL && *import->name != '*' &&
        codebase_named(inquiry->codebase, import->name) == NULL)
        suspect_add(inquiry, SUSPECT_NAME, import->line, import->name,
                    "`%s%s%s` is imported, but nothing in the repository defines `%s`",
                    import->module, separator, import->name, import->name);
}

static void check_rust(const Inquiry *inquiry, const Import *import)
{
    g_autofree char *first = g_strndup(import->module, strcspn(import->module, ":"));
    /* Derived code has names like these. */
    if (crate_owns(first) &&
        !regex_finds(REGEX(".(Builder|BuilderError|Iter|Discriminants)$"), import->name) &&
        !crate_module_is_open(inquiry->codebase, inquiry->source, import->module))
        check_defined(inquiry, import, "::");
    else if (g_ascii_islower(*first) && !standard_has_module(FAMILY_RUST, first) &&
             manifests_exist(inquiry->codebase, FAMILY_RUST) && inquiry->source->stars->len == 0 &&
             codebase_named(inquiry->codebase, first) == NULL &&
             !source_word(inquiry->source, first)->is_declared &&
             (!string_map_has(inquiry->source->by_local, first) || import->name == NULL))
        suspect_add_package(inquiry, import->line, first);
}

/* Whether the repository has the folder of a package or namespace. */
static bool has_package(Codebase *codebase, const char *package)
{
    g_autofree char *ending = g_strdelimit(g_strconcat("/", package, NULL), ".\\", '/');
    const GPtrArray *paths = codebase_named(codebase, path_name(ending));
    FOR_EACH(const char, path, paths) {
        g_autofree char *rooted = g_strconcat("/", path, NULL);
        if (g_str_has_suffix(rooted, ending) && codebase_folder_has(codebase, path, ""))
            return true;
    }
    return false;
}

static void check_jvm(const Inquiry *inquiry, const Import *import)
{
    /* Builds make classes with names like these. */
    if (!regex_finds(REGEX("^(R|BR|Q[A-Z].*|(Dagger|Hilt|Auto|Immutable).*|.*(_.*|BuildConfig|"
                           "Binding|Directions|Args|Grpc|Protos?|OuterClass|OrBuilder|Impl|"
                           "JsonAdapter|Parser|Lexer|Visitor|Listener))$"),
                     import->name) &&
        regex_finds(REGEX("^(?!(kotlinx?|javax?|androidx?)\\.).*\\."), import->module) &&
        has_package(inquiry->codebase, import->module))
        check_defined(inquiry, import, ".");
}

/* Composer says which namespaces are the project's own. */
static bool is_own_namespace(Codebase *codebase, const char *namespace)
{
    g_autofree char *text = project_read(&codebase->head, ".", "composer.json");
    FOR_EACH_MATCH(match, REGEX("\"((?:\\w++\\\\\\\\)++)\"\\s*+:"), text ?: "") {
        g_autofree char *escaped = g_match_info_fetch(match, 1);
        g_autofree char *prefix = g_strcompress(escaped);
        g_autofree char *whole = g_strconcat(namespace, "\\", NULL);
        g_autofree char *below = g_str_has_prefix(whole, prefix) && strlen(whole) > strlen(prefix)
                                     ? g_strdup(namespace + strlen(prefix))
                                     : NULL;
        /* Other packages may lie below a vendor's namespace, though not below `App`. */
        if (g_str_has_prefix(whole, prefix) &&
            (below == NULL || text_equal(prefix, "App\\") || has_package(codebase, below)))
            return true;
    }
    return false;
}

static bool is_used_as_namespace(const Source *source, const Import *import)
{
    FOR_EACH_LEAF(leaf, source, import->local ?: "") {
        if (!leaf->is_imported && leaf_is(source, leaf, 1, "\\"))
            return true;
    }
    return false;
}

/* A path from the file's own folder. */
static void check_beside(const Inquiry *inquiry, const Import *import, const char *ending)
{
    g_autofree char *relative = g_strconcat("./", import->module, NULL);
    g_autofree char *path = path_resolve(inquiry->path, relative);
    if (path == NULL || strpbrk(path, "#${") != NULL)
        return;
    g_autofree char *file = g_strconcat(path, g_str_has_suffix(path, ending) ? "" : ending, NULL);
    if (module_file_is_missing(inquiry->codebase, file))
        suspect_add_file(inquiry, import->line, file, import->module);
}

static bool has_headers(Codebase *codebase)
{
    const GPtrArray *files = codebase_files(codebase);
    FOR_EACH(const TreeFile, file, files) {
        if (g_str_has_suffix(file->path, ".h") || g_str_has_suffix(file->path, ".hpp"))
            return true;
    }
    return false;
}

/* The folders that a compiler searches are unknown, so no file anywhere may have the name. */
static void check_include(const Inquiry *inquiry, const Import *import, const char *line)
{
    const char *name = path_name(import->module);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    g_autofree char *folder = g_strndup(import->module, strcspn(import->module, "/"));
    bool is_local = name == import->module || *folder == '.' ||
                    codebase_named(inquiry->codebase, folder) != NULL;
    if (strchr(line, '"') != NULL && is_local && !standard_has_module(FAMILY_C, stem) &&
        codebase_named(inquiry->codebase, stem) == NULL && has_headers(inquiry->codebase) &&
        codebase_file(inquiry->codebase, ".gitmodules") == NULL &&
        !regex_finds(REGEX("^(moc|ui)_|\\.moc$|[_.](export|config|version)\\.h"), name))
        check_beside(inquiry, import, "");
}

static void check_import(const Inquiry *inquiry, const Import *import, const char *line)
{
    switch (inquiry->source->dialect->family) {
    case FAMILY_RUST:
        return check_rust(inquiry, import);
    case FAMILY_JVM:
        return check_jvm(inquiry, import);
    case FAMILY_C:
        return check_include(inquiry, import, line);
    case FAMILY_RUBY:
        if (strstr(line, "require_relative") != NULL)
            check_beside(inquiry, import, ".rb");
        return;
    case FAMILY_PHP:
        if (import->name != NULL && !is_used_as_namespace(inquiry->source, import) &&
            is_own_namespace(inquiry->codebase, import->module))
            check_defined(inquiry, import, "\\");
        else if (import->name == NULL &&
                 regex_finds(REGEX("^[^.]*__DIR__\\s*+\\.\\s*+['\"]"), line) &&
                 strstr(line, "dirname") == NULL)
            check_beside(inquiry, import, "");
        return;
    default:
        return check_module(inquiry, import);
    }
}

/* Ruby's imports are calls, which only the outline has. */
static const GPtrArray *imports_of(Source *source)
{
    bool is_ruby = source->dialect->family == FAMILY_RUBY;
    return is_ruby && source_word(source, "require_relative")->first != 0 &&
                   strstr(source->text->bytes, "LoadError") == NULL
               ? source_outline(source)->imports
               : source->imports;
}

/* Drops what was found from `first` on, if the file had the import before. */
static void drop_if_old(const Inquiry *inquiry, const Import *import, guint first)
{
    const ChangedFile *file = inquiry->revision->file;
    Source *former = inquiry->suspects->len > first && text_equal(file->before.path, file->path)
                         ? revision_former(inquiry->revision)
                         : NULL;
    const GPtrArray *imports = former != NULL ? imports_of(former) : NULL;
    FOR_EACH(const Import, old, imports) {
        const Suspect *suspect = list_at(inquiry->suspects, first);
        if (suspect != NULL && text_equal(old->module, import->module) &&
            (text_equal(old->name, import->name) || suspect->kind == SUSPECT_FILE ||
             suspect->kind == SUSPECT_PACKAGE))
            g_ptr_array_set_size(inquiry->suspects, (int)first);
    }
}

/* `mod name;` needs a file, unless an attribute says otherwise. */
static void check_rust_modules(const Inquiry *inquiry)
{
    const Source *source = inquiry->source;
    for (const Leaf *leaf = source_leaf(source, 1); leaf->depth != 0; leaf++) {
        if (!leaf->is_declared || !leaf_is(source, leaf, -1, "mod") ||
            !leaf_is(source, leaf, 1, ";") || leaf_is(source, leaf, -2, "]") ||
            leaf_is(source, leaf, -3, "]") || !inquiry_is_new(inquiry, leaf->line) ||
            strstr(source->text->bytes, "path =") != NULL)
            continue;
        g_autofree char *name = leaf_text(source, leaf);
        g_autofree char *path = path_resolve(inquiry->path, name);
        if (path != NULL && strchr(name, '#') == NULL && !codebase_named(inquiry->codebase, name))
            suspect_add_file(inquiry, leaf->line, path, name);
    }
}

void suspects_of_imports(const Inquiry *inquiry)
{
    Source *source = inquiry->source;
    const GPtrArray *imports = imports_of(source);
    g_autofree char *text = g_strdup("");
    Line line = {0};
    FOR_EACH(const Import, import, imports) {
        if (!inquiry_is_new(inquiry, import->line) ||
            g_hash_table_contains(source->optional, import))
            continue;
        while (line.number < import->line && text_next_line(source->text, &line)) {
            g_free(text);
            text = g_strndup(line.start, MIN(line.length, KIB));
        }
        guint first = inquiry->suspects->len;
        if (!regex_finds(REGEX("@ts-(ignore|expect)|type: ?ignore|toThrow|throws"), text))
            check_import(inquiry, import, text);
        drop_if_old(inquiry, import, first);
    }
    if (source->dialect->family == FAMILY_RUST)
        check_rust_modules(inquiry);
}
