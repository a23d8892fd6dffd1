#include "checks/tests/plan/inert_edits.h"

#include "checks/syntax/cache.h"
#include "gate/base/regex.h"

static char *remove_bodies(const char *path, const char *text)
{
    g_autoptr(Outline) outline = outline_cached(path, text);
    if (outline->is_partial)
        return NULL;
    GString *rest = g_string_new(NULL);
    size_t done = 0;
    FOR_EACH(const Item, function, outline->functions) {
        if (function->body.start < done || function->body.end <= function->body.start)
            continue;
        g_string_append_len(rest, text + done, (gssize)(function->body.start - done));
        g_string_append(rest, "{}");
        done = function->body.end;
    }
    return g_string_free(g_string_append(rest, text + done), false);
}

/* NULL if the file is absent, or cannot be parsed. */
static char *read_rest(View *view, const char *path, const TreeFile *version, const char *inert)
{
    g_autofree char *text = tree_file_is_regular(version) ? project_text(view, version) : NULL;
    if (text == NULL)
        return NULL;
    return inert != NULL ? regex_remove(regex_constant(inert), text) : remove_bodies(path, text);
}

json_t *inert_edits_list(View *view, const GPtrArray *files, const Products *products)
{
    const char *pattern = products != NULL ? products->follows_inert : NULL;
    json_t *paths = json_array();
    FOR_EACH(const ChangedFile, file, pattern != NULL ? files : NULL) {
        if (!pattern_finds(pattern, file->path))
            continue;
        g_autofree char *before = read_rest(view, file->path, &file->before, products->inert);
        g_autofree char *after = read_rest(view, file->path, &file->after, products->inert);
        if (before != NULL && text_equal(before, after))
            json_array_append_new(paths, json_text(file->path));
    }
    return paths;
}
