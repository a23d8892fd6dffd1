#pragma once

#include "gate/base/text.h"

/* Whether `path` is `folder` or lies below it. Both are canonical; a NULL folder holds nothing. */
static inline bool path_within(const char *path, const char *folder)
{
    if (folder == NULL || !g_str_has_prefix(path, folder))
        return false;
    char next = path[strlen(folder)];
    return next == '\0' || next == '/' || text_equal(folder, "/");
}

static inline bool path_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A GPtrArray that owns its strings. */
static inline GPtrArray *paths_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

/* `path` below `folder`, without "." and ".." parts. The caller frees it. */
char *path_join(const char *folder, const char *path);
/* What follows `folder` in `path`, or NULL if the path is elsewhere. */
const char *path_below(const char *folder, const char *path);
