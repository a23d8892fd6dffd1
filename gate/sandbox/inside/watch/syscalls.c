#include "gate/sandbox/inside/watch/syscalls.h"

#include <errno.h>
#include <glib.h>
#include <linux/netlink.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>

enum { SOCKET_TYPE_MASK = 0xf };

// clang-format off
#define CALL(name) #name, SCMP_SYS(name)
#define FORBID(name) {CALL(name), CALL_FORBIDDEN}
#define REFUSE(name, error, ...) {CALL(name), CALL_REFUSED, error, __VA_ARGS__}
/* The kernel reads only the low half of an int, so the high half must not matter here either. */
#define IS(index, value) {index, SCMP_CMP_MASKED_EQ, G_MAXUINT32, value}
#define HAS(index, bits) {index, SCMP_CMP_MASKED_EQ, bits, bits}
#define NOT(index, value) {index, SCMP_CMP_NE, value}
#define TYPE_IS(type) {1, SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, type}
#define WHEN(...) .conditions = {__VA_ARGS__}
#define WRITE(name, ...) {CALL(name), CALL_WRITE, .paths = {__VA_ARGS__}}

const Call calls[] = {
    /* A new user namespace would bring capabilities back, and mounts change the view of files. */
    FORBID(unshare), FORBID(setns), {CALL(clone), CALL_FORBIDDEN, WHEN(HAS(0, CLONE_NEWUSER))},
    FORBID(mount), FORBID(umount2), FORBID(pivot_root), FORBID(chroot), FORBID(open_tree),
    FORBID(move_mount), FORBID(fsopen), FORBID(fsconfig), FORBID(fsmount), FORBID(fspick),
    FORBID(mount_setattr), FORBID(open_by_handle_at),
    /* Administration of the host. */
    FORBID(init_module), FORBID(finit_module), FORBID(delete_module), FORBID(kexec_load),
    FORBID(kexec_file_load), FORBID(reboot), FORBID(swapon), FORBID(swapoff), FORBID(acct),
    FORBID(quotactl), FORBID(syslog), FORBID(settimeofday), FORBID(clock_settime), FORBID(iopl),
    FORBID(ioperm), FORBID(bpf), FORBID(fanotify_init), FORBID(pidfd_getfd),
    /* Typing into a terminal. */
    {CALL(ioctl), CALL_FORBIDDEN, WHEN(IS(1, TIOCSTI))},
    {CALL(ioctl), CALL_FORBIDDEN, WHEN(IS(1, TIOCLINUX))},

    /* These do their work out of the filter's sight. */
    REFUSE(clone3, ENOSYS), REFUSE(openat2, ENOSYS), REFUSE(io_uring_setup, ENOSYS),
    REFUSE(io_uring_enter, ENOSYS), REFUSE(io_uring_register, ENOSYS),
    /* Much kernel surface, and inherited keyrings. Runtimes and Kerberos probe for them. */
    REFUSE(perf_event_open, EPERM), REFUSE(userfaultfd, EPERM), REFUSE(keyctl, EPERM),
    REFUSE(add_key, EPERM), REFUSE(request_key, EPERM),
    /* Init enforces the limits, so its own must stay. */
    REFUSE(prlimit64, EPERM, WITH_NAMESPACES, WHEN(IS(0, 1))),
    REFUSE(prlimit64, EPERM, WITHOUT_NAMESPACES, WHEN(NOT(0, 0), NOT(2, 0))),

    /* Unix, IP and routing sockets are all that tests need; vsock would cross the namespace. */
    REFUSE(socket, EAFNOSUPPORT, WHEN({0, SCMP_CMP_GT, AF_NETLINK})),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_AX25))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_APPLETALK))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_NETROM))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_ATMPVC))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_X25))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_ROSE))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_KEY))),
    REFUSE(socket, EAFNOSUPPORT, WHEN(IS(0, AF_NETLINK), NOT(2, NETLINK_ROUTE))),
    REFUSE(socket, EPROTONOSUPPORT, WHEN({2, SCMP_CMP_GT, IPPROTO_UDP})),
    REFUSE(socketpair, EAFNOSUPPORT, WHEN(NOT(0, AF_UNIX))),

    /* On the host's network, a socket may do nothing but connect, which init does in its stead. */
    REFUSE(socket, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_DGRAM))),
    REFUSE(socket, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_RAW))),
    REFUSE(socket, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_SEQPACKET))),
    REFUSE(socket, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_DCCP))),
    REFUSE(socket, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_PACKET))),
    REFUSE(socketpair, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_DGRAM))),
    REFUSE(socketpair, EACCES, WITHOUT_NAMESPACES, WHEN(TYPE_IS(SOCK_RAW))),
    REFUSE(listen, EACCES, WITHOUT_NAMESPACES),
    REFUSE(sendto, EACCES, WITHOUT_NAMESPACES, WHEN(HAS(3, MSG_FASTOPEN))),
    REFUSE(sendmsg, EACCES, WITHOUT_NAMESPACES, WHEN(HAS(2, MSG_FASTOPEN))),
    REFUSE(sendmmsg, EACCES, WITHOUT_NAMESPACES, WHEN(HAS(3, MSG_FASTOPEN))),
    /* The host's System V objects and message queues. */
    REFUSE(shmget, EACCES, WITHOUT_NAMESPACES), REFUSE(shmat, EACCES, WITHOUT_NAMESPACES),
    REFUSE(shmctl, EACCES, WITHOUT_NAMESPACES), REFUSE(semget, EACCES, WITHOUT_NAMESPACES),
    REFUSE(semop, EACCES, WITHOUT_NAMESPACES), REFUSE(semtimedop, EACCES, WITHOUT_NAMESPACES),
    REFUSE(semctl, EACCES, WITHOUT_NAMESPACES), REFUSE(msgget, EACCES, WITHOUT_NAMESPACES),
    REFUSE(msgsnd, EACCES, WITHOUT_NAMESPACES), REFUSE(msgrcv, EACCES, WITHOUT_NAMESPACES),
    REFUSE(msgctl, EACCES, WITHOUT_NAMESPACES), REFUSE(mq_open, EACCES, WITHOUT_NAMESPACES),
    REFUSE(mq_unlink, EACCES, WITHOUT_NAMESPACES),

    /* Few calls are watched: each can fail with EINTR in a program that does not expect it. */
    {CALL(connect), CALL_CONNECT},
    {CALL(sendto), CALL_SEND_TO, .level = WITH_NAMESPACES, WHEN(NOT(4, 0))},
    {CALL(sendmsg), CALL_SEND_MESSAGE, .level = WITH_NAMESPACES},
    {CALL(sendmmsg), CALL_SEND_MESSAGES, .level = WITH_NAMESPACES},
    {CALL(execve), CALL_EXECUTE, .paths = {{1}}},
    {CALL(execveat), CALL_EXECUTE, .paths = {{2, 1}}},
    {CALL(setuid), CALL_SET_ID, WHEN(IS(0, 0))}, {CALL(setgid), CALL_SET_ID, WHEN(IS(0, 0))},
    {CALL(setreuid), CALL_SET_ID, WHEN(IS(1, 0))}, {CALL(setregid), CALL_SET_ID, WHEN(IS(1, 0))},
    {CALL(setresuid), CALL_SET_ID, WHEN(IS(1, 0))}, {CALL(setresgid), CALL_SET_ID, WHEN(IS(1, 0))},
    {CALL(open), CALL_WRITE, .paths = {{1}}, .open_flags = 2},
    {CALL(openat), CALL_WRITE, .paths = {{2, 1}}, .open_flags = 3},
    WRITE(creat, {1}), WRITE(truncate, {1}), WRITE(mkdir, {1}), WRITE(mkdirat, {2, 1}),
    WRITE(rmdir, {1}), WRITE(unlink, {1}), WRITE(unlinkat, {2, 1}), WRITE(chmod, {1}),
    WRITE(fchmodat, {2, 1}), WRITE(link, {2}), WRITE(linkat, {4, 3}), WRITE(symlink, {2}),
    WRITE(symlinkat, {3, 2}), WRITE(rename, {1}, {2}), WRITE(renameat, {2, 1}, {4, 3}),
    WRITE(renameat2, {2, 1}, {4, 3}),
};
// clang-format on

const size_t call_count = G_N_ELEMENTS(calls);
