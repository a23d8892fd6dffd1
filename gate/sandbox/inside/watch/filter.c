#include "gate/sandbox/inside/watch/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* Calls are numbered alike on all architectures from here on. Later ones have not been reviewed. */
enum { LAST_REVIEWED_CALL = 450, BINARY_SEARCH = 2 };

/* Goes before what libseccomp compiles, which cannot speak of a range of calls. */
static const struct sock_filter prologue[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, LAST_REVIEWED_CALL, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
};

static uint32_t action_for(const Inside *inside, const Call *call)
{
    bool has_namespaces = inside_has_namespaces(inside);
    if (call->level == (has_namespaces ? WITHOUT_NAMESPACES : WITH_NAMESPACES))
        return SCMP_ACT_ALLOW;
    if (call->kind == CALL_REFUSED)
        return SCMP_ACT_ERRNO(call->error);
    if (inside->plan->observe || (call->kind == CALL_CONNECT && !has_namespaces))
        return SCMP_ACT_NOTIFY;
    return call->kind == CALL_FORBIDDEN ? SCMP_ACT_ERRNO(EPERM) : SCMP_ACT_ALLOW;
}

const Call *filter_find_call(const Inside *inside, int number)
{
    for (size_t i = 0; i < call_count; i++) {
        if (calls[i].number == number && action_for(inside, &calls[i]) == SCMP_ACT_NOTIFY)
            return &calls[i];
    }
    return NULL;
}

static int add_rules(scmp_filter_ctx filter, uint32_t action, const Call *call)
{
    static const int writing[] = {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC};
    if (call->open_flags == 0) {
        unsigned count = (call->conditions[0].op != 0) + (call->conditions[1].op != 0);
        return seccomp_rule_add_array(filter, action, call->number, count, call->conditions);
    }
    int result = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(writing) && result == 0; i++)
        result = seccomp_rule_add(
            filter, action, call->number, 1,
            SCMP_CMP(call->open_flags - 1, SCMP_CMP_MASKED_EQ, writing[i], writing[i]));
    return result;
}

/* Writes the program to `fd`. Gives 0 or a negative errno. */
static int compile(const Inside *inside, int fd, bool *notifies)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int result = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, BINARY_SEARCH);
    for (size_t i = 0; i < call_count && result == 0; i++) {
        uint32_t action = action_for(inside, &calls[i]);
        *notifies |= action == SCMP_ACT_NOTIFY;
        /* A negative number is a call that this architecture lacks. */
        if (action != SCMP_ACT_ALLOW && calls[i].number >= 0)
            result = add_rules(filter, action, &calls[i]);
    }
    if (result == 0)
        result =
            fd_write_all(fd, prologue, sizeof prologue) ? seccomp_export_bpf(filter, fd) : -errno;
    seccomp_release(filter);
    return result;
}

static int load(const struct sock_fprog *program, unsigned flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program);
}

bool filter_load(const Inside *inside, int *listener, GError **error)
{
    static struct sock_filter instructions[BPF_MAXINSNS];
    bool notifies = false;
    g_auto(Fd) fd = memfd_create("filter", MFD_CLOEXEC);
    errno = -compile(inside, fd, &notifies);
    ssize_t size = errno == 0 ? pread(fd, instructions, sizeof instructions, 0) : -1;
    if (size < 0)
        return fail_errno(error, "cannot compile the system call filter");
    const struct sock_fprog program = {size / sizeof instructions[0], instructions};
    unsigned flags = notifies ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0;
    /* Where the kernel can, a call that init has taken up is no longer interrupted by signals. */
    int result = notifies ? load(&program, flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV) : -1;
    if (result < 0)
        result = load(&program, flags);
    if (result < 0 && errno == EBUSY)
        return fail(error, GATE_ERROR_DENIED,
                    "something around gate watches system calls already, and only one watcher is "
                    "possible; set `sandbox: {observe: off}`");
    *listener = notifies ? result : -1;
    return result >= 0 || fail_errno(error, "cannot load the system call filter");
}
