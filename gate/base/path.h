/* Paths as text. Within a repository they start at its top folder, which is itself ".", as
 * g_path_get_dirname spells it. */
#pragma once

#include "gate/base/text.h"

/* The part of `path` after its last slash. */
static inline const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

/* `path` below `folder`, without "." and ".." parts. The caller frees it. */
char *path_join(const char *folder, const char *path);
/* What follows `folder` in `path`, or NULL if the path is elsewhere. */
const char *path_below(const char *folder, const char *path);
/* Whether `path` is `folder` or lies below it. Both are canonical; a NULL folder holds nothing. */
bool path_within(const char *path, const char *folder);
/* The same for any path of the file system, by its name or by where its links lead. */
bool path_leads_into(const char *path, const char *folder);

/* Shortens a repository's `folder` to its parent. False if it was the top. */
bool path_go_up(char *folder);
/* Where `target`, named in the file at `path`, is. NULL if that is outside the repository. The
 * caller frees it. */
char *path_resolve(const char *path, const char *target);

/* Whether the file system has `name` in `folder`. */
bool path_exists(const char *folder, const char *name);

/* A GPtrArray that owns its strings. */
static inline GPtrArray *paths_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}
