#include "gate/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "gate/base/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static Blob *refuse_size(const char *path, size_t limit, GError **error)
{
    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return fail_null(error, GATE_ERROR_LIMIT, "%s is larger than the limit of %s", path, size);
}

Blob *file_read_fd(int fd, const char *path, size_t limit, GError **error)
{
    struct stat status = {0};
    if (fstat(fd, &status) == 0 && (size_t)status.st_size > limit)
        return refuse_size(path, limit, error);
    size_t capacity = MAX((size_t)status.st_size + 1, 4 * KIB);
    g_autofree char *bytes = g_malloc(capacity + 1);
    for (size_t size = 0; size <= limit;) {
        if (size == capacity)
            bytes = g_realloc(bytes, (capacity *= 2) + 1);
        ssize_t got = read(fd, bytes + size, capacity - size);
        if (got < 0) {
            fail_errno(error, "cannot read %s", path);
            return NULL;
        }
        if (got == 0) {
            bytes[size] = '\0';
            return blob_new_take(path, g_steal_pointer(&bytes), size);
        }
        size += (size_t)got;
    }
    return refuse_size(path, limit, error);
}

Blob *file_read(const char *path, size_t limit, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fail_errno(error, "cannot read %s", path);
        return NULL;
    }
    return file_read_fd(fd, path, limit, error);
}

Blob *file_read_beneath(const char *folder, const char *path, size_t limit, GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_auto(Fd) fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (char **name = names; fd >= 0 && *name != NULL; name++) {
        if (text_empty(*name) || text_equal(*name, ".."))
            return fail_null(error, GATE_ERROR_INPUT, "%s is not a path inside its folder", path);
        g_auto(Fd) parent = fd;
        fd = openat(parent, *name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    }
    struct stat status;
    if (fd < 0 && errno != ELOOP) {
        fail_errno(error, "cannot read %s", path);
        return NULL;
    }
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return fail_null(error, GATE_ERROR_INPUT, "%s is not a regular file", path);
    return file_read_fd(fd, path, limit, error);
}

bool fd_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)bytes + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(wrote, 0);
    }
    return true;
}

bool file_write(const char *path, const void *bytes, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail_errno(error, "cannot make the folder %s", folder);
    g_autofree char *draft = g_build_filename(folder, ".draft-XXXXXX", NULL);
    g_auto(Fd) fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (fd >= 0 && fd_write_all(fd, bytes, size) && rename(draft, path) == 0)
        return true;
    fail_errno(error, "cannot write %s", path);
    unlink(draft);
    return false;
}

GPtrArray *file_list_fd(int fd)
{
    g_autoptr(DIR) stream = fdopendir(openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (stream == NULL)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    return names;
}

GPtrArray *file_list(const char *folder, GError **error)
{
    g_auto(Fd) fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    GPtrArray *names = fd >= 0 ? file_list_fd(fd) : NULL;
    if (names == NULL)
        fail_errno(error, "cannot list %s", folder);
    else
        g_ptr_array_sort(names, list_compare_strings);
    return names;
}

/* Deletes the files of one folder and moves its folders up into `root`, to be emptied in their
 * turn. Flattening keeps the stack and the open descriptors constant at any depth. */
static bool flatten_folder(int root, const char *name, unsigned *serial)
{
    if (fchmodat(root, name, 0700, 0) != 0)
        return false;
    g_auto(Fd) fd = openat(root, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_autoptr(GPtrArray) children = fd >= 0 ? file_list_fd(fd) : NULL;
    FOR_EACH(const char, child, children) {
        if (unlinkat(fd, child, 0) == 0)
            continue;
        if (errno != EISDIR)
            return false;
        if (unlinkat(fd, child, AT_REMOVEDIR) == 0)
            continue;
        g_autofree char *moved = g_strdup_printf(".removing-%d-%u", getpid(), (*serial)++);
        if (fchmodat(fd, child, 0700, 0) != 0 || renameat(fd, child, root, moved) != 0)
            return false;
    }
    return unlinkat(root, name, AT_REMOVEDIR) == 0;
}

bool file_remove_tree(const char *path, GError **error)
{
    if (unlink(path) == 0 || errno == ENOENT)
        return true;
    chmod(path, 0700);
    g_auto(Fd) root = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    for (unsigned serial = 0; rmdir(path) != 0;) {
        g_autoptr(GPtrArray) names = errno == ENOTEMPTY ? file_list_fd(root) : NULL;
        if (names == NULL)
            return fail_errno(error, "cannot remove %s", path);
        FOR_EACH(const char, name, names) {
            if (unlinkat(root, name, 0) != 0 &&
                (errno != EISDIR || !flatten_folder(root, name, &serial)))
                return fail_errno(error, "cannot remove %s", path);
        }
    }
    return true;
}

const char *file_ca_bundle(void)
{
    FOR_EACH_STRING(variable, STRINGS("SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")) {
        if (!text_empty(g_getenv(variable)))
            return g_getenv(variable);
    }
    FOR_EACH_STRING(path, STRINGS("/etc/ssl/certs/ca-certificates.crt",
                                  "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")) {
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}
