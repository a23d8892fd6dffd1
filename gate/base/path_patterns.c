#include "gate/base/path_patterns.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

char *path_patterns_join(const char *folder, const char *name)
{
    return text_empty(folder) ? g_strdup(name) : g_strconcat(folder, "/", name, NULL);
}

static char *locate_real(const char *top, const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(folder, top);
    g_autofree char *real = realpath(path, NULL);
    return text_equal(real, path) ? g_steal_pointer(&path) : NULL;
}

GPtrArray *path_patterns_list(const char *top, const char *folder)
{
    g_autofree char *path = locate_real(top, folder);
    return path != NULL ? file_list(path, NULL) : NULL;
}

/* A plain name spares listing a folder of a thousand packages. */
static GPtrArray *list_candidates(const char *top, const char *folder, const char *part)
{
    if (strpbrk(part, "*?[{\\") != NULL || text_equal(part, ".."))
        return path_patterns_list(top, folder);
    g_autofree char *path = g_build_filename(top, folder, part, NULL);
    g_autofree char *real = lstat(path, &(struct stat){0}) == 0 ? locate_real(top, folder) : NULL;
    GPtrArray *names = paths_new();
    if (real != NULL)
        g_ptr_array_add(names, g_strdup(part));
    return names;
}

static void expand(const char *top, const char *folder, Strings parts, GPtrArray *found)
{
    while (parts[0] != NULL && strings_contain(STRINGS("", "."), parts[0]))
        parts++;
    if (parts[0] == NULL) {
        g_ptr_array_add(found, g_strdup(folder));
        return;
    }
    g_autoptr(GPtrArray) names = list_candidates(top, folder, parts[0]);
    FOR_EACH(const char, name, names) {
        g_autofree char *path =
            glob_match_name(parts[0], name) ? path_patterns_join(folder, name) : NULL;
        if (path != NULL)
            expand(top, path, parts + 1, found);
    }
}

void path_patterns_expand(const char *top, const char *folder, Strings patterns, GPtrArray *found)
{
    FOR_EACH_STRING(pattern, patterns) {
        g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
        expand(top, folder, (Strings)parts, found);
    }
}
