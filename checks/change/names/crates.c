#include "checks/change/names/crates.h"

#include "gate/base/regex.h"

enum { NAMESAKES_LIMIT = 64 };

char *crate_name_of(Codebase *codebase, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    while (path_go_up(folder)) {
        g_autofree char *manifest = path_join(folder, "Cargo.toml");
        const TreeFile *file = codebase_file(codebase, manifest);
        if (file == NULL)
            continue;
        g_autofree char *text = project_text(codebase->input->view, file);
        char *name = regex_capture(REGEX("(?m)^name\\s*+=\\s*+[\"']([\\w-]++)"), text);
        return name != NULL ? g_strdelimit(name, "-", '_') : NULL;
    }
    return NULL;
}

bool crate_owns(const char *path)
{
    return regex_finds(REGEX("^(crate|super|self)\\b"), path);
}

bool crate_file_is_open(const Source *source)
{
    FOR_EACH(const Import, star, source->stars) {
        if (!crate_owns(star->module))
            return true;
    }
    FOR_EACH_STRING(macro, STRINGS("include", "include_proto")) {
        FOR_EACH_LEAF(leaf, source, macro) {
            if (leaf_is(source, leaf, 1, "!"))
                return true;
        }
    }
    return false;
}

static bool has_open_file(Codebase *codebase, const char *stem)
{
    const GPtrArray *paths = codebase_named(codebase, stem);
    if (list_length(paths) > NAMESAKES_LIMIT)
        return true;
    FOR_EACH(const char, path, paths) {
        g_autofree char *inside = path_join(path, "mod.rs");
        const Source *source =
            codebase_source(codebase, g_str_has_suffix(path, ".rs") ? path : inside);
        if (source != NULL && crate_file_is_open(source))
            return true;
    }
    return false;
}

static bool is_root_open(Codebase *codebase, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    while (path_go_up(folder)) {
        FOR_EACH_STRING(name, STRINGS("lib.rs", "main.rs")) {
            g_autofree char *file = path_join(folder, name);
            const Source *root = codebase_source(codebase, file);
            if (root != NULL && crate_file_is_open(root))
                return true;
        }
    }
    return false;
}

bool crate_module_is_open(Codebase *codebase, const Source *source, const char *path)
{
    g_autofree char *last = regex_capture(REGEX("(\\w*+)\\z"), path);
    /* The module may be written inside this file. */
    if (crate_file_is_open(source))
        return true;
    if (!crate_owns(last))
        return has_open_file(codebase, last);
    g_autofree char *parent = regex_capture(
        REGEX("([^/]++)/(?:[^/]++/mod|(?!mod\\.)[^/.]++)\\.rs\\z"), source->text->path);
    return is_root_open(codebase, source->text->path) ||
           (text_equal(last, "super") && parent != NULL && has_open_file(codebase, parent));
}
