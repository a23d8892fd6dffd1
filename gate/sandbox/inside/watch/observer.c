#include "gate/sandbox/inside/watch/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/sandbox/inside/watch/filter.h"
#include "gate/sandbox/inside/watch/routine.h"

/* Linux 6.6 has these; the headers that gate is built with may not. */
#define NOTIFY_SET_FLAGS SECCOMP_IOW(4, __u64)
enum { NOTIFY_SYNC_WAKE_UP = 1, SHORT_PATH = 256, MESSAGES_EXAMINED = 64 };

/* An answer is an errno to fail with, 0 for success, or this. */
enum { CARRY_ON = -1 };

/* Another thread can rewrite an argument after it was read here. So nothing that is read from the
 * caller's memory ever allows a call that the namespaces or Landlock would not. */
typedef struct {
    Inside *inside;
    const Call *call;
    struct seccomp_notif notice;
} WatchedCall;

static ssize_t read_memory(const WatchedCall *request, guint64 address, void *bytes, size_t size)
{
    const struct iovec local = {bytes, size};
    const struct iovec remote = {GSIZE_TO_POINTER(address), size};
    ssize_t got = process_vm_readv((pid_t)request->notice.pid, &local, 1, &remote, 1, 0);
    /* Until its first exec, the command's process is a copy of init, and as closed as that. */
    if (got < 0 && errno == EPERM && request->call->kind != CALL_EXECUTE)
        inside_report(request->inside, ATTEMPT_UNREADABLE, false, request->call->name);
    return got;
}

static char *read_folder(const WatchedCall *request, PathArgument argument)
{
    int fd = argument.folder > 0 ? (int)request->notice.data.args[argument.folder - 1] : AT_FDCWD;
    g_autofree char *link = fd == AT_FDCWD
                                ? g_strdup_printf("/proc/%u/cwd", request->notice.pid)
                                : g_strdup_printf("/proc/%u/fd/%d", request->notice.pid, fd);
    return g_file_read_link(link, NULL);
}

/* The absolute path, or NULL. */
static char *read_path(const WatchedCall *request, PathArgument argument)
{
    char text[PATH_MAX];
    guint64 address = request->notice.data.args[argument.path - 1];
    ssize_t size = read_memory(request, address, text, SHORT_PATH);
    if (size == SHORT_PATH && memchr(text, '\0', size) == NULL)
        size = read_memory(request, address, text, sizeof text);
    if (size <= 0 || memchr(text, '\0', size) == NULL)
        return NULL;
    g_autofree char *folder = text[0] == '/' ? g_strdup("/") : read_folder(request, argument);
    return folder != NULL && folder[0] == '/' ? g_canonicalize_filename(text, folder) : NULL;
}

/* The innermost volume that holds the path, or NULL. */
static const Volume *volume_holding(const Plan *plan, const char *path)
{
    if (!g_str_has_prefix(path, plan->prefix))
        return NULL;
    const Volume *found = NULL;
    FOR_EACH(const Volume, volume, plan->volumes) {
        if (path_within(path + strlen(plan->prefix), volume->path) &&
            (found == NULL || path_within(volume->path, found->path)))
            found = volume;
    }
    return found;
}

/* False for a path outside the volumes. */
static bool note_write(const WatchedCall *request, const char *path)
{
    const Plan *plan = request->inside->plan;
    const Volume *volume = volume_holding(plan, path);
    if (volume != NULL) {
        const char *rest = path + strlen(plan->prefix) + strlen(volume->path);
        if (text_equal(volume->path, SANDBOX_HOME) && *rest == '/' &&
            !routine_write_in_home(rest + 1)) {
            g_autofree char *subject = g_strconcat("~", rest, NULL);
            inside_report(request->inside, ATTEMPT_WRITE, false, subject);
        }
        return true;
    }
    /* `mkdir -p` asks for each folder on the way. */
    if (path_within(path, "/dev") || path_within(path, "/proc/self") ||
        (g_str_has_prefix(request->call->name, "mkdir") && access(path, F_OK) == 0))
        return true;
    inside_report(request->inside, ATTEMPT_WRITE, routine_write(path), path);
    return false;
}

static int answer_write(const WatchedCall *request)
{
    bool stays_inside = true;
    for (size_t i = 0; i < G_N_ELEMENTS(request->call->paths); i++) {
        PathArgument argument = request->call->paths[i];
        g_autofree char *path = argument.path > 0 ? read_path(request, argument) : NULL;
        if (path != NULL && !note_write(request, path))
            stays_inside = false;
    }
    /* Landlock does not guard modes. This stops the plain attempt, though not a cunning one. */
    return stays_inside || inside_has_namespaces(request->inside) ? CARRY_ON : EACCES;
}

static void note_program(const WatchedCall *request)
{
    g_autofree char *path = read_path(request, request->call->paths[0]);
    if (path == NULL)
        return;
    if (program_gains_privileges(path) && volume_holding(request->inside->plan, path) == NULL)
        inside_report(request->inside, ATTEMPT_PRIVILEGE, false, path_name(path));
    /* A search of the PATH tries each folder. */
    if (access(path, F_OK) == 0)
        inside_report(request->inside, ATTEMPT_PROGRAM, true, path);
}

static void note_local_socket(const WatchedCall *request, const char *path)
{
    /* glibc asks nscd before each lookup of a user or host. */
    if (path[0] != '/' || volume_holding(request->inside->plan, path) != NULL ||
        strstr(path, "/nscd/") != NULL)
        return;
    if (socket_gains_privileges(path))
        inside_report(request->inside, ATTEMPT_PRIVILEGE, false, path);
    else
        inside_report(request->inside, ATTEMPT_CONNECTION, true, path);
}

/* True, with `*ip` set, if the address is an IP one. */
static bool note_address(const WatchedCall *request, guint64 address, socklen_t size, Address *ip)
{
    union {
        Address ip;
        struct sockaddr_un local;
        char terminated[sizeof(struct sockaddr_un) + 1];
    } peer = {.terminated = {0}};
    if (address == 0 || read_memory(request, address, &peer, MIN(size, sizeof peer.local)) <= 0)
        return false;
    if (peer.local.sun_family == AF_UNIX)
        note_local_socket(request, peer.terminated + offsetof(struct sockaddr_un, sun_path));
    if (peer.ip.any.sa_family != AF_INET && peer.ip.any.sa_family != AF_INET6)
        return false;
    *ip = peer.ip;
    if (address_classify(ip) != ADDRESS_LOOPBACK) {
        g_autofree char *subject = address_format(ip);
        inside_report(request->inside, ATTEMPT_CONNECTION, false, subject);
    }
    return true;
}

static void note_messages(const WatchedCall *request, unsigned count)
{
    for (unsigned i = 0; i < MIN(count, MESSAGES_EXAMINED); i++) {
        struct msghdr header;
        Address ip;
        guint64 address = request->notice.data.args[1] + i * sizeof(struct mmsghdr);
        if (read_memory(request, address, &header, sizeof header) == sizeof header)
            note_address(request, (guint64)header.msg_name, header.msg_namelen, &ip);
    }
}

static int descriptor_flags(const WatchedCall *request, int fd)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/fdinfo/%d", request->notice.pid, fd);
    g_autoptr(Blob) info = file_read(path, 4 * KIB, NULL);
    const char *flags = info != NULL ? strstr(info->bytes, "flags:") : NULL;
    return flags != NULL ? (int)g_ascii_strtoull(flags + strlen("flags:"), NULL, 8) : 0;
}

/* Without a network of its own the call never goes ahead. If it names a port that the plan brings
 * in, the caller's socket is swapped for one that init has connected. */
static int answer_connect(const WatchedCall *request, const Loopback *loopback, int listener)
{
    const __u64 *arguments = request->notice.data.args;
    Address ip;
    bool is_ip = note_address(request, arguments[1], arguments[2], &ip);
    if (inside_has_namespaces(request->inside))
        return CARRY_ON;
    g_auto(Fd) connected = is_ip ? loopback_dial(loopback, request->inside, &ip) : -1;
    if (connected < 0)
        return EACCES;
    int flags = descriptor_flags(request, (int)arguments[0]);
    fcntl(connected, F_SETFL, flags & O_NONBLOCK);
    struct seccomp_notif_addfd swap = {request->notice.id, SECCOMP_ADDFD_FLAG_SETFD, connected,
                                       arguments[0], flags & O_CLOEXEC};
    return ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &swap) >= 0 ? 0 : EACCES;
}

static int decide(const WatchedCall *request, const Loopback *loopback, int listener)
{
    const __u64 *arguments = request->notice.data.args;
    Address ip;
    switch (request->call->kind) {
    case CALL_WRITE:
        return answer_write(request);
    case CALL_CONNECT:
        return answer_connect(request, loopback, listener);
    case CALL_EXECUTE:
        note_program(request);
        return CARRY_ON;
    case CALL_SEND_TO:
        note_address(request, arguments[4], arguments[5], &ip);
        return CARRY_ON;
    case CALL_SEND_MESSAGE:
    case CALL_SEND_MESSAGES:
        note_messages(request, request->call->kind == CALL_SEND_MESSAGE ? 1 : arguments[2]);
        return CARRY_ON;
    default:
        inside_report(request->inside, ATTEMPT_PRIVILEGE, false, request->call->name);
        return EPERM;
    }
}

static bool is_due_for_snapshot(const WatchedCall *request)
{
    const Plan *plan = request->inside->plan;
    CallKind kind = request->call->kind;
    const GPtrArray *globs = kind == CALL_EXECUTE ? plan->snapshot_programs
                             : kind == CALL_WRITE ? plan->snapshot_writes
                                                  : NULL;
    g_autofree char *path =
        list_length(globs) > 0 ? read_path(request, request->call->paths[0]) : NULL;
    FOR_EACH(const char, glob, path != NULL ? globs : NULL) {
        if (glob_match_name(glob, path))
            return true;
    }
    return false;
}

void observer_prepare(int listener)
{
    ioctl(listener, NOTIFY_SET_FLAGS, NOTIFY_SYNC_WAKE_UP);
}

void observer_answer(Inside *inside, const Loopback *loopback, int listener,
                     void (*take_snapshot)(void *data), void *data)
{
    WatchedCall request = {inside};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request.notice) != 0)
        return;
    request.call = filter_find_call(inside, request.notice.data.nr);
    if (take_snapshot != NULL && request.call != NULL && is_due_for_snapshot(&request))
        take_snapshot(data);
    int answer = request.call != NULL ? decide(&request, loopback, listener) : EPERM;
    struct seccomp_notif_resp response = {.id = request.notice.id};
    if (answer == CARRY_ON)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else
        response.error = -answer;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}
