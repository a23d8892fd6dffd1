#pragma once

#include <unistd.h>

#include "gate/base/blob.h"
#include "gate/base/error.h"

/* `g_auto(Fd) fd = open(...)` closes at the end of the scope; hand it over with g_steal_fd. */
typedef int Fd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, close, -1)

/* Reads a file that the caller named, of at most `limit` bytes. It may be a pipe. */
Blob *file_read(const char *path, size_t limit, GError **error);
Blob *file_read_fd(int fd, const char *path, size_t limit, GError **error);

/* Reads `path` below `folder`, where someone hostile may have written: only a regular file is
 * read, no link is followed and the path cannot leave the folder. */
Blob *file_read_beneath(const char *folder, const char *path, size_t limit, GError **error);

bool fd_write_all(int fd, const void *bytes, size_t size);

/* Writes a file that only the user can read, making its folders. It appears whole or not at all. */
bool file_write(const char *path, const void *bytes, size_t size, GError **error);

/* The names in a folder, sorted. The caller frees the array. */
GPtrArray *file_list(const char *folder, GError **error);
/* The same, unsorted, for an open folder. NULL sets errno. */
GPtrArray *file_list_fd(int fd);

/* Removes a tree of any depth without following links, whatever its permissions. */
bool file_remove_tree(const char *path, GError **error);

/* The system's bundle of trusted certificates, or the one that the environment names, or NULL. */
const char *file_ca_bundle(void);
