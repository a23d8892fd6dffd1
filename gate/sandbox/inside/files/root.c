#include "gate/sandbox/inside/files/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include "gate/base/path.h"
#include "gate/sandbox/inside/files/store.h"
#include "gate/sandbox/inside/state/identity.h"

#define HOST_NAME "sandbox"
#define STAGED_PROC STAGING "/proc"
#define WRITABLE (MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV)
#define READ_ONLY (WRITABLE | MOUNT_ATTR_RDONLY)
#define DEVICE (MOUNT_ATTR_NOSUID | MOUNT_ATTR_RDONLY)

enum { BYTES_PER_FILE = 4096 };

/* Something of the old root that is carried into the new one. */
typedef struct {
    const char *path;
    int tree;   /* a mount that is attached nowhere yet, or -1 for a link */
    char *link; /* what the link says */
} BindMount;

static bool add_bind(GArray *binds, const char *source, const char *path, guint64 attributes,
                     GError **error)
{
    BindMount entry = {
        path, open_tree(AT_FDCWD, source, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE)};
    struct mount_attr change = {.attr_set = attributes};
    if (entry.tree < 0 ||
        mount_setattr(entry.tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) != 0)
        return fail_errno(error, "cannot show %s", path);
    g_array_append_val(binds, entry);
    return true;
}

/* A link to something that is shown anyway stays a link: programs find their files by real paths.
 */
static bool add_shown(const Inside *inside, GArray *binds, const char *path, GError **error)
{
    const Plan *plan = inside->plan;
    g_autofree char *real = plan->image_root == NULL && g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                ? realpath(path, NULL)
                                : NULL;
    FOR_EACH(const char, other, plan->shown) {
        if (real != NULL && path_within(real, other)) {
            BindMount entry = {path, -1, g_steal_pointer(&real)};
            g_array_append_val(binds, entry);
            return true;
        }
    }
    if (!add_bind(binds, path, path, READ_ONLY, error))
        return false;
    /* What only the caller may open would be shown in vain to another user. */
    int tree = g_array_index(binds, BindMount, binds->len - 1).tree;
    struct stat status;
    if (inside_is_privileged(inside) && fstat(tree, &status) == 0 &&
        status.st_uid == plan->caller_uid && (status.st_mode & S_IROTH) == 0)
        identity_map_mount(inside, tree, &status);
    return true;
}

static int compare_binds(const void *left, const void *right)
{
    return strcmp(((const BindMount *)left)->path, ((const BindMount *)right)->path);
}

bool root_gather(Inside *inside, GError **error)
{
    GArray *binds = inside->binds = g_array_new(FALSE, FALSE, sizeof(BindMount));
    FOR_EACH(const char, path, inside->plan->shown) {
        if (!add_shown(inside, binds, path, error))
            return false;
    }
    FOR_EACH(const char, path, inside->plan->hidden) {
        if (!add_bind(binds, "/dev/null", path, DEVICE, error))
            return false;
    }
    FOR_EACH_STRING(path, STRINGS("/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                  "/dev/urandom", "/dev/tty")) {
        if (!add_bind(binds, path, path, DEVICE, error))
            return false;
    }
    FOR_EACH(const Store, store, inside->stores) {
        guint64 attributes = store->volume->kind == VOLUME_READ_ONLY ? READ_ONLY : WRITABLE;
        if (!add_bind(binds, store->path, store->volume->path, attributes, error))
            return false;
    }
    g_array_sort(binds, compare_binds);
    return true;
}

/* This runs in the new root, so a link in an image or a volume cannot lead to the host. */
static bool attach(const Inside *inside, const BindMount *entry, GError **error)
{
    struct stat status = {0};
    bool is_folder =
        entry->tree >= 0 && fstat(entry->tree, &status) == 0 && S_ISDIR(status.st_mode);
    g_autofree char *above = g_path_get_dirname(entry->path);
    /* Most mounts lie beside the one before, so the way there is made already. */
    bool has_way = access(above, F_OK) == 0;
    g_auto(Fd) folder = has_way ? -1 : folder_make(inside, AT_FDCWD, above, true);
    if (is_folder)
        mkdir(entry->path, 0755);
    if (entry->link != NULL)
        return symlink(entry->link, entry->path) == 0 || errno == EEXIST ||
               fail_errno(error, "cannot link %s", entry->path);
    if (!is_folder)
        mknod(entry->path, S_IFREG | 0444, 0);
    return move_mount(entry->tree, "", AT_FDCWD, entry->path,
                      MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS) == 0 ||
           fail_errno(error, "cannot mount %s", entry->path);
}

/* The quota comes on top of what was copied in. */
static bool limit_disk(const Inside *inside, GError **error)
{
    struct statvfs now;
    if (fstatvfs(inside->disk, &now) != 0)
        return fail_errno(error, "cannot measure the temporary file system");
    guint64 bytes = (now.f_blocks - now.f_bfree) * now.f_frsize + inside->plan->disk;
    guint64 files = now.f_files - now.f_ffree + MAX(inside->plan->disk / BYTES_PER_FILE, KIB);
    g_autofree char *options =
        g_strdup_printf("size=%" G_GUINT64_FORMAT ",nr_inodes=%" G_GUINT64_FORMAT, bytes, files);
    return mount(NULL, STAGING, NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, options) == 0 ||
           fail_errno(error, "cannot limit the disk");
}

static bool mount_new(const char *type, const char *path, unsigned long flags, const char *options,
                      GError **error)
{
    mkdir(path, 0755);
    return mount(type, path, type, MS_NOSUID | flags, options) == 0 ||
           fail_errno(error, "cannot mount a new %s", type);
}

static bool pivot(GError **error)
{
    return (mount(STAGED_ROOT, STAGED_ROOT, NULL, MS_BIND, NULL) == 0 && chdir(STAGED_ROOT) == 0 &&
            syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 &&
            chdir("/") == 0) ||
           fail_errno(error, "cannot change the root");
}

static bool make_devices(const Inside *inside, GError **error)
{
    static const char *const links[][2] = {
        {"/proc/self/fd", "/dev/fd"},       {"/proc/self/fd/0", "/dev/stdin"},
        {"/proc/self/fd/1", "/dev/stdout"}, {"/proc/self/fd/2", "/dev/stderr"},
        {"pts/ptmx", "/dev/ptmx"},
    };
    mkdir("/dev", 0755);
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (symlink(links[i][0], links[i][1]) != 0 && errno != EEXIST)
            return fail_errno(error, "cannot link %s", links[i][1]);
    }
    /* A page more than the limit, so that filling it is seen as passing the limit. */
    g_autofree char *size =
        g_strdup_printf("mode=1777,size=%" G_GUINT64_FORMAT, inside->plan->memory + BYTES_PER_FILE);
    return mount_new("devpts", "/dev/pts", MS_NOEXEC, "ptmxmode=666,mode=620,max=256", error) &&
           mount_new("tmpfs", "/dev/shm", MS_NODEV, size, error);
}

static bool write_file(const char *path, const char *text, GError **error)
{
    unlink(path);
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return (fd >= 0 && fd_write_all(fd, text, strlen(text))) ||
           fail_errno(error, "cannot write %s", path);
}

static bool write_accounts(const Inside *inside, GError **error)
{
    g_autofree char *users = g_strdup_printf("root:x:0:0::/root:/bin/sh\n"
                                             "sandbox:x:%u:%u::" SANDBOX_HOME ":/bin/sh\n"
                                             "nobody:x:65534:65534::/nonexistent:/bin/false\n",
                                             inside->uid, inside->gid);
    g_autofree char *groups =
        g_strdup_printf("root:x:0:\nsandbox:x:%u:\nnogroup:x:65534:\n", inside->gid);
    mkdir("/etc", 0755);
    return write_file("/etc/passwd", users, error) && write_file("/etc/group", groups, error) &&
           write_file("/etc/hosts", "127.0.0.1 localhost " HOST_NAME "\n::1 localhost\n", error) &&
           write_file("/etc/resolv.conf", "nameserver 127.0.0.1\nsearch .\n", error) &&
           write_file("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n",
                      error) &&
           (sethostname(HOST_NAME, strlen(HOST_NAME)) == 0 ||
            fail_errno(error, "cannot set the host name"));
}

static bool attach_all(const Inside *inside, const GArray *binds, GError **error)
{
    for (unsigned i = 0; i < binds->len; i++) {
        if (!attach(inside, &g_array_index(binds, BindMount, i), error))
            return false;
    }
    return true;
}

static bool seal(GError **error)
{
    struct mount_attr change = {.attr_set = READ_ONLY};
    return mount_setattr(AT_FDCWD, "/", 0, &change, sizeof change) == 0 ||
           fail_errno(error, "cannot make the root read-only");
}

bool root_enter(const Inside *inside, Decoys *decoys, GError **error)
{
    /* The kernel mounts a new /proc only while the old one is in view. It is attached last, because
     * its links lead to the descriptors that init holds of the host. */
    g_autoptr(GArray) last = g_array_new(FALSE, FALSE, sizeof(BindMount));
    if (!limit_disk(inside, error) ||
        !mount_new("proc", STAGED_PROC, MS_NODEV | MS_NOEXEC, NULL, error) ||
        !add_bind(last, STAGED_PROC, "/proc", WRITABLE, error) || !pivot(error) ||
        !write_accounts(inside, error) || !make_devices(inside, error) ||
        !attach_all(inside, inside->binds, error))
        return false;
    decoys_create(decoys, inside);
    return attach_all(inside, last, error) && seal(error);
}
