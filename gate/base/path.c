#include "gate/base/path.h"

#include <stdlib.h>

char *path_join(const char *folder, const char *path)
{
    g_autofree char *joined = g_build_filename("/", folder, path, NULL);
    g_autofree char *canonical = g_canonicalize_filename(joined, "/");
    return g_strdup(canonical[1] != '\0' ? canonical + 1 : ".");
}

const char *path_below(const char *folder, const char *path)
{
    if (text_equal(folder, "."))
        return path;
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

bool path_within(const char *path, const char *folder)
{
    if (folder == NULL || !g_str_has_prefix(path, folder))
        return false;
    char next = path[strlen(folder)];
    return next == '\0' || next == '/' || text_equal(folder, "/");
}

bool path_leads_into(const char *path, const char *folder)
{
    g_autofree char *named = g_canonicalize_filename(path, "/");
    g_autofree char *real = realpath(named, NULL);
    return path_within(named, folder) || (real != NULL && path_within(real, folder));
}

bool path_go_up(char *folder)
{
    if (text_equal(folder, "."))
        return false;
    char *slash = strrchr(folder, '/');
    if (slash != NULL)
        *slash = '\0';
    else
        g_strlcpy(folder, ".", strlen(folder) + 1);
    return !text_empty(folder);
}

char *path_resolve(const char *path, const char *target)
{
    if (target[0] == '/' || strstr(target, "://") != NULL)
        return NULL;
    /* A top that no target can name shows whether `..` went past it. */
    static const char top[] = "/\n/";
    g_autofree char *start = g_strdup_printf("%s%.*s", top, (int)(path_name(path) - path), path);
    g_autofree char *slashed = g_strdelimit(g_strdup(target), "\\", '/');
    g_autofree char *resolved = g_canonicalize_filename(slashed, start);
    return g_str_has_prefix(resolved, top) ? g_strdup(resolved + strlen(top)) : NULL;
}

bool path_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
