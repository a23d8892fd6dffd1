#include "gate/base/path.h"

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
