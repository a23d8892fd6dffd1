#include "gate/sandbox/inside/files/layer_stack.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>

#include "gate/base/path.h"

static void close_folder(void *element)
{
    close(*(int *)element);
}

LayerStack *stack_new(void)
{
    LayerStack *stack = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(stack, close_folder);
    return stack;
}

void stack_add(LayerStack *stack, int folder)
{
    g_array_append_val(stack, folder);
}

int folder_open(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

LayerStack *stack_enter(const LayerStack *stack, const char *name)
{
    LayerStack *inner = stack_new();
    for (unsigned i = 0; i < stack->len; i++) {
        int folder = folder_open(g_array_index(stack, int, i), name);
        if (folder >= 0)
            stack_add(inner, folder);
        else if (errno != ENOENT)
            break;
    }
    return inner;
}

bool stack_find(const LayerStack *stack, const char *name, LayerEntry *entry)
{
    for (unsigned i = 0; i < stack->len; i++) {
        *entry = (LayerEntry){g_array_index(stack, int, i), name};
        if (fstatat(entry->folder, name, &entry->status, AT_SYMLINK_NOFOLLOW) == 0) {
            mode_t mode = entry->status.st_mode;
            return S_ISREG(mode) || S_ISDIR(mode) || S_ISLNK(mode);
        }
    }
    return false;
}

GPtrArray *stack_names(const LayerStack *stack)
{
    g_autoptr(GPtrArray) all = paths_new();
    for (unsigned i = 0; i < stack->len; i++)
        g_ptr_array_extend_and_steal(all,
                                     file_list_fd(g_array_index(stack, int, i)) ?: paths_new());
    g_ptr_array_sort(all, list_compare_strings);
    GPtrArray *names = paths_new();
    FOR_EACH(const char, name, all) {
        if (names->len == 0 || !text_equal(name, names->pdata[names->len - 1]))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

static bool give_to_command(const Inside *inside, int folder, const char *name)
{
    return !inside_is_privileged(inside) ||
           fchownat(folder, name, inside->uid, inside->gid, AT_SYMLINK_NOFOLLOW) == 0;
}

int folder_make(const Inside *inside, int top, const char *path, bool follow_links)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (follow_links ? 0 : O_NOFOLLOW);
    g_auto(Fd) folder = openat(top, ".", flags);
    FOR_EACH_STRING(name, names) {
        if (text_empty(name))
            continue;
        g_auto(Fd) parent = g_steal_fd(&folder);
        if (text_equal(name, "..") ||
            (mkdirat(parent, name, 0755) == 0 && !give_to_command(inside, parent, name)) ||
            (folder = openat(parent, name, flags)) < 0)
            return -1;
    }
    return g_steal_fd(&folder);
}

/* Overlayfs wants the device 0:0, which a container's own overlay refuses to make. For a copy, any
 * special file will do. */
bool stack_hide(const Inside *inside, int folder, const char *path)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Fd) parent = folder_make(inside, folder, above, false);
    if (parent < 0)
        return errno == ENOTDIR;
    mode_t type = inside_has_namespaces(inside) ? S_IFCHR : S_IFIFO;
    return mknodat(parent, path_name(path), type, 0) == 0 || errno == EEXIST;
}

mode_t entry_mode(const LayerEntry *entry)
{
    return (entry->status.st_mode & 0755) | (S_ISDIR(entry->status.st_mode) ? 0700 : 0600);
}

static int open_file(const LayerEntry *entry)
{
    return openat(entry->folder, entry->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static bool files_equal(const LayerEntry *left, const LayerEntry *right)
{
    g_auto(Fd) first = open_file(left);
    g_auto(Fd) second = open_file(right);
    char ours[16 * KIB];
    char theirs[sizeof ours];
    ssize_t size;
    while ((size = read(first, ours, sizeof ours)) > 0) {
        if (read(second, theirs, (size_t)size) != size || memcmp(ours, theirs, (size_t)size) != 0)
            return false;
    }
    return size == 0;
}

static bool read_link(const LayerEntry *entry, char text[static PATH_MAX])
{
    ssize_t size = readlinkat(entry->folder, entry->name, text, PATH_MAX - 1);
    text[MAX(size, 0)] = '\0';
    return size > 0;
}

bool entry_content_equal(const LayerEntry *left, const LayerEntry *right)
{
    if (!S_ISLNK(left->status.st_mode))
        return files_equal(left, right);
    char ours[PATH_MAX];
    char theirs[PATH_MAX];
    return read_link(left, ours) && read_link(right, theirs) && text_equal(ours, theirs);
}

static bool copy_file(const LayerEntry *entry, int target)
{
    mode_t mode = entry_mode(entry);
    g_auto(Fd) from = open_file(entry);
    g_auto(Fd) to =
        from >= 0 ? openat(target, entry->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
    if (to < 0)
        return false;
    for (off_t left = entry->status.st_size; left > 0;) {
        ssize_t copied = sendfile(to, from, NULL, (size_t)left);
        if (copied <= 0)
            return false;
        left -= copied;
    }
    return true;
}

static bool copy_link(const LayerEntry *entry, int target)
{
    char text[PATH_MAX];
    return read_link(entry, text) && symlinkat(text, target, entry->name) == 0;
}

bool entry_copy(const LayerEntry *entry, int target)
{
    const struct timespec times[] = {entry->status.st_mtim, entry->status.st_mtim};
    return (S_ISLNK(entry->status.st_mode) ? copy_link(entry, target) : copy_file(entry, target)) &&
           utimensat(target, entry->name, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool copy_folder(const Inside *inside, const LayerStack *stack, const LayerEntry *entry,
                        int target)
{
    g_autoptr(LayerStack) inner = stack_enter(stack, entry->name);
    g_auto(Fd) folder = folder_make(inside, target, entry->name, false);
    return folder >= 0 && fchmod(folder, entry_mode(entry)) == 0 &&
           stack_copy(inside, inner, folder);
}

bool stack_copy(const Inside *inside, const LayerStack *stack, int target)
{
    g_autoptr(GPtrArray) names = stack_names(stack);
    FOR_EACH(const char, name, names) {
        LayerEntry entry;
        if (!stack_find(stack, name, &entry))
            continue;
        if (S_ISDIR(entry.status.st_mode)
                ? !copy_folder(inside, stack, &entry, target)
                : !entry_copy(&entry, target) || !give_to_command(inside, target, name))
            return false;
    }
    return true;
}
