/* How Python, JavaScript and Go find a module. */
#include "checks/change/names/aliases.h"
#include "checks/change/names/manifests.h"
#include "checks/change/names/modules.h"
#include "checks/change/names/standard.h"
#include "gate/base/regex.h"

/* The first of these files that the head has, or else that the change takes away. */
static Module find_file(Codebase *codebase, const char *stem, Strings endings)
{
    Module module = {MODULE_MISSING, g_strdup(stem)};
    FOR_EACH_STRING(ending, endings) {
        g_autofree char *joined = g_strconcat(stem, ending, NULL);
        g_autofree char *path = path_join(".", joined);
        bool is_there = codebase_file(codebase, path) != NULL;
        if (is_there || (module.kind == MODULE_MISSING && codebase_lost(codebase, path))) {
            module.kind = is_there ? MODULE_FOUND : MODULE_LOST;
            text_set(&module.path, path);
        }
        if (is_there)
            break;
    }
    return module;
}

/* Something that gate cannot read may be the module: a file of its name in another language, or a
 * link, submodule or module on the way to it. */
static Module unless_hidden(Codebase *codebase, Module module)
{
    if (module.kind != MODULE_MISSING)
        return module;
    g_autofree char *prefix = g_strconcat(module.path, ".", NULL);
    const TreeFile *next = list_at(codebase_files(codebase), codebase_seek(codebase, prefix));
    bool is_hidden =
        next != NULL && g_str_has_prefix(next->path, prefix) && dialect_of(next->path) == NULL;
    g_autofree char *folder = g_strdup(module.path);
    do {
        is_hidden |= codebase_file(codebase, folder) != NULL;
    } while (path_go_up(folder));
    if (is_hidden)
        module.kind = MODULE_UNKNOWN;
    return module;
}

bool module_file_is_missing(Codebase *codebase, const char *path)
{
    return unless_hidden(codebase, (Module){MODULE_MISSING, (char *)path}).kind == MODULE_MISSING;
}

static bool has_in(Codebase *codebase, const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return codebase_file(codebase, path) != NULL || codebase_lost(codebase, path);
}

static Module find_python_below(Codebase *codebase, const char *root, const char *dotted)
{
    g_autofree char *relative = g_strdelimit(g_strdup(dotted), ".", '/');
    g_autofree char *stem = path_join(root, relative);
    g_autofree char *parent = g_path_get_dirname(stem);
    g_autofree char *parent_file = g_strconcat(parent, ".py", NULL);
    Module module =
        unless_hidden(codebase, find_file(codebase, stem, STRINGS("/__init__.py", ".py")));
    if (module.kind == MODULE_MISSING &&
        (codebase_has_folder(codebase, stem) || codebase_file(codebase, parent_file) != NULL))
        module.kind = MODULE_UNKNOWN;
    return module;
}

/* How likely it is that an import in `folder` means this file or folder; 0 if it cannot. */
static size_t rank_root(Codebase *codebase, const char *folder, const char *path)
{
    g_autofree char *root = g_path_get_dirname(path);
    bool is_package = has_in(codebase, path, "__init__.py");
    if (has_in(codebase, root, "__init__.py"))
        return 0;
    if (!is_package && !g_str_has_suffix(path, ".py") &&
        !codebase_folder_has(codebase, path, ".py"))
        return 0;
    if (text_equal(root, ".") || path_within(folder, root))
        return strlen(root) + 2;
    return strings_contain(STRINGS("src", "lib", "python"), path_name(root)) ? 2 : is_package;
}

Module module_find_python(Codebase *codebase, const char *folder, const char *name)
{
    size_t dots = strspn(name, ".");
    if (dots > 0) {
        g_autofree char *root = g_strdup(folder);
        for (size_t i = 1; i < dots; i++)
            path_go_up(root);
        return find_python_below(codebase, root, name + dots);
    }
    g_autofree char *top = g_strndup(name, strcspn(name, "."));
    if (*top == '_' || standard_has_module(FAMILY_PYTHON, top))
        return (Module){MODULE_UNKNOWN};
    const GPtrArray *namesakes = codebase_named(codebase, top);
    if (namesakes == NULL)
        return (Module){MODULE_FOREIGN, g_steal_pointer(&top)};
    g_autofree char *best = NULL;
    size_t best_rank = 0;
    FOR_EACH(const char, path, namesakes) {
        size_t rank = rank_root(codebase, folder, path);
        g_autofree char *root = g_path_get_dirname(path);
        if (rank > best_rank || (rank == best_rank && !text_equal(root, best)))
            text_set(&best, rank > best_rank ? root : NULL);
        best_rank = MAX(rank, best_rank);
    }
    if (best == NULL)
        return (Module){MODULE_UNKNOWN};
    Module module = find_python_below(codebase, best, name);
    /* An installed package comes before a folder that is no package, such as `alembic/`. */
    g_autofree char *package = path_join(best, top);
    if (module.kind == MODULE_MISSING && !has_in(codebase, package, "__init__.py") &&
        manifests_mention(codebase, FAMILY_PYTHON, top))
        module.kind = MODULE_UNKNOWN;
    return module;
}

static Module find_script_package(Codebase *codebase, const char *name)
{
    /* What does not match is an alias or has a scheme. */
    g_autofree char *package =
        regex_capture(REGEX("^((?:@[\\w.-]++/)?[a-z0-9][\\w.-]*+)(?:/[^!]*+)?\\z"), name);
    if (package == NULL || standard_has_module(FAMILY_SCRIPT, package))
        return (Module){MODULE_UNKNOWN};
    g_autofree char *first = regex_capture(REGEX("^@?([^/.]*+)"), package);
    /* These tools can make any folder a root of imports. */
    FOR_EACH_STRING(tool, STRINGS("tsconfig", "jsconfig", "webpack", "vite", "babel", "jest")) {
        if (codebase_named(codebase, tool) != NULL && codebase_named(codebase, first) != NULL)
            return (Module){MODULE_UNKNOWN};
    }
    return (Module){MODULE_FOREIGN, g_steal_pointer(&package)};
}

static Module find_script_file(Codebase *codebase, const char *folder, const char *name)
{
    g_autofree char *here = path_join(folder, "file");
    g_autofree char *target = regex_remove(REGEX("[?#].*"), name);
    g_autofree char *path = path_resolve(here, target);
    /* The top itself lies on no path below the top. */
    g_autofree char *below = g_strconcat(target, "/index", NULL);
    g_autofree char *index = path_resolve(here, below);
    if (index == NULL || !text_equal(target, name))
        return (Module){MODULE_UNKNOWN};
    if (path != NULL && codebase_file(codebase, path) != NULL)
        return (Module){MODULE_FOUND, g_steal_pointer(&path)};
    /* TypeScript names a module as it is compiled. */
    g_autofree char *stem = regex_remove(REGEX("\\.[cm]?[jt]sx?\\z"), path ?: ".");
    Module module = find_file(codebase, stem,
                              STRINGS(".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs",
                                      ".d.ts", "/index.ts", "/index.tsx", "/index.js", "/index.jsx",
                                      "/index.mjs", "/index.cjs", "/index.d.ts"));
    g_autofree char *any_index = path_join(stem, "index.");
    if (module.kind == MODULE_MISSING &&
        (has_in(codebase, stem, "package.json") || codebase_has_prefix(codebase, any_index)))
        module.kind = MODULE_UNKNOWN;
    FOR_EACH_STRING(platform, STRINGS(".ios.", ".native.", ".web.")) {
        g_autofree char *prefix = g_strconcat(stem, platform, NULL);
        if (codebase_has_prefix(codebase, prefix))
            module.kind = MODULE_UNKNOWN;
    }
    return unless_hidden(codebase, module);
}

Module module_find_script(Codebase *codebase, const char *folder, const char *name)
{
    if (regex_finds(REGEX("^\\.\\.?(/|\\z)"), name))
        return find_script_file(codebase, folder, name);
    g_autofree char *target = alias_resolve(codebase, folder, name);
    if (target == NULL)
        return find_script_package(codebase, name);
    Module module = find_script_file(codebase, ".", target);
    /* What an alias lacks is looked for among the packages, if one can have such a name. */
    if (module.kind == MODULE_MISSING && !regex_finds(REGEX("^[@~#$]/"), name))
        module.kind = MODULE_UNKNOWN;
    return module;
}

/* Whether a manifest names the package, or a module that holds it and is longer than `known`. */
static bool is_go_required(Codebase *codebase, const char *name, size_t known)
{
    g_autofree char *module = g_strdup(name);
    do {
        g_autofree char *word = g_strconcat(module, " ", NULL);
        if (strlen(module) > known && manifests_mention(codebase, FAMILY_GO, word))
            return true;
    } while (path_go_up(module) && !text_equal(module, "."));
    return false;
}

static Module find_go_package(Codebase *codebase, const char *root, const char *below)
{
    Module module = {MODULE_FOUND, path_join(root, below)};
    if (codebase_folder_has(codebase, module.path, ".go"))
        return module;
    module.kind = codebase_had_folder(codebase, module.path) ? MODULE_LOST : MODULE_MISSING;
    return unless_hidden(codebase, module);
}

Module module_find_go(Codebase *codebase, const char *folder, const char *name)
{
    g_autofree char *first = g_strndup(name, strcspn(name, "/"));
    if (standard_has_module(FAMILY_GO, first))
        return (Module){MODULE_UNKNOWN};
    g_autofree char *root = g_strdup(folder);
    while (!has_in(codebase, root, "go.mod") && path_go_up(root))
        continue;
    g_autofree char *manifest = project_read(&codebase->head, root, "go.mod");
    g_autofree char *own = regex_capture(REGEX("(?m)^module\\s++\"?([^\\s\"]++)"), manifest);
    bool is_own = path_within(name, own);
    if (own == NULL || is_go_required(codebase, name, is_own ? strlen(own) : 0))
        return (Module){MODULE_UNKNOWN};
    if (is_own)
        return find_go_package(codebase, root, name + strlen(own));
    return has_in(codebase, ".", "go.work") ? (Module){MODULE_UNKNOWN}
                                            : (Module){MODULE_FOREIGN, g_strdup(name)};
}
