#include "gate/sandbox/inside/state/identity.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum {
    /* The ids that systemd keeps for short-lived services. Sandboxes that run side by side take
     * different ones, since the kernel counts processes by user. */
    TRANSIENT_ID_FIRST = 61184,
    TRANSIENT_ID_COUNT = 4336,
    MAPPED_ID = 1000,
    NOBODY_ID = 65534,
    HELPER_STACK_SIZE = 64 * 1024,
};

#define NAMESPACES (CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP)
#define INIT_CAPABILITIES                                                                          \
    (CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_KILL) | CAP_TO_MASK(CAP_SYS_PTRACE))

static bool write_setting(pid_t process, const char *name, const char *text)
{
    g_autofree char *path = process == 0 ? g_strdup_printf("/proc/self/%s", name)
                                         : g_strdup_printf("/proc/%d/%s", process, name);
    g_auto(Fd) fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && fd_write_all(fd, text, strlen(text));
}

static bool write_map(pid_t process, const char *name, unsigned inner, unsigned outer)
{
    g_autofree char *line = g_strdup_printf("%u %u 1\n", inner, outer);
    return write_setting(process, name, line);
}

static bool enter_user_namespace(Inside *inside, GError **error)
{
    inside->uid = inside->gid = MAPPED_ID;
    if (unshare(CLONE_NEWUSER | NAMESPACES) != 0)
        return fail_errno(error, "cannot make the namespaces");
    /* Only a dumpable process owns its files in /proc. */
    prctl(PR_SET_DUMPABLE, 1);
    return (write_setting(0, "setgroups", "deny") &&
            write_map(0, "uid_map", inside->uid, inside->plan->caller_uid) &&
            write_map(0, "gid_map", inside->gid, inside->plan->caller_gid)) ||
           fail_errno(error, "cannot map the user");
}

/* Keeps those of the `wanted` capabilities that the process has. */
static bool keep_capabilities(guint32 wanted, bool inheritable)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, held) != 0)
        return false;
    guint32 kept = held[0].permitted & wanted;
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {
        {.effective = kept, .permitted = kept, .inheritable = inheritable ? kept : 0}};
    return syscall(SYS_capset, &header, sets) == 0;
}

/* Capabilities survive this, to be dropped next. */
static bool switch_user(uid_t uid, gid_t gid)
{
    return prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0 && setgroups(0, NULL) == 0 &&
           setresgid(gid, gid, gid) == 0 && setresuid(uid, uid, uid) == 0;
}

/* Landlock does not guard a file's mode, so root must stop being the owner of the system. It keeps
 * the right to pass through closed folders such as /root: Landlock decides what it may open. */
static bool leave_root_for_landlock(Inside *inside, GError **error)
{
    inside->uid = inside->gid = NOBODY_ID;
    return (switch_user(inside->uid, inside->gid) && keep_capabilities(INIT_CAPABILITIES, false)) ||
           fail_errno(error, "cannot stop being root");
}

bool identity_choose(Inside *inside, GError **error)
{
    if (inside->plan->method == METHOD_USER_NAMESPACE)
        return enter_user_namespace(inside, error);
    if (inside_is_privileged(inside)) {
        inside->uid = inside->gid = TRANSIENT_ID_FIRST + getpid() % TRANSIENT_ID_COUNT;
        return unshare(NAMESPACES) == 0 || fail_errno(error, "cannot make the namespaces");
    }
    inside->uid = geteuid();
    inside->gid = getegid();
    return inside->uid != 0 || leave_root_for_landlock(inside, error);
}

static int hold_namespace(G_GNUC_UNUSED void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return pause();
}

static int make_mapping(const Inside *inside, uid_t owner, gid_t group)
{
    g_autofree char *stack = g_malloc(HELPER_STACK_SIZE);
    pid_t helper =
        clone(hold_namespace, stack + HELPER_STACK_SIZE, CLONE_NEWUSER | CLONE_VM | SIGCHLD, NULL);
    if (helper < 0)
        return -1;
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/user", helper);
    bool mapped = write_map(helper, "uid_map", owner, inside->uid) &&
                  write_map(helper, "gid_map", group, inside->gid);
    int namespace = mapped ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    kill(helper, SIGKILL);
    waitpid(helper, NULL, 0);
    return namespace;
}

static int find_mapping(const Inside *inside, uid_t owner, gid_t group)
{
    static struct {
        uid_t owner;
        gid_t group;
        int namespace;
    } last = {.namespace = -1};
    if (last.namespace < 0 || last.owner != owner || last.group != group) {
        last.owner = owner;
        last.group = group;
        last.namespace = make_mapping(inside, owner, group);
    }
    return last.namespace;
}

bool identity_map_mount(const Inside *inside, int tree, const struct stat *owner)
{
    int mapping = find_mapping(inside, owner->st_uid, owner->st_gid);
    struct mount_attr mapped = {.attr_set = MOUNT_ATTR_IDMAP, .userns_fd = mapping};
    return mapping >= 0 && mount_setattr(tree, "", AT_EMPTY_PATH, &mapped, sizeof mapped) == 0;
}

bool identity_assume_for_command(const Inside *inside, GError **error)
{
    if (inside_has_namespaces(inside)) {
        for (int capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0; capability++)
            ;
    }
    bool was_root = !inside_has_namespaces(inside) && inside->plan->caller_uid == 0;
    if ((inside_is_privileged(inside) && !switch_user(inside->uid, inside->gid)) ||
        !keep_capabilities(was_root ? CAP_TO_MASK(CAP_DAC_OVERRIDE) : 0, true) ||
        (was_root && prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0) != 0) ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return fail_errno(error, "cannot drop the command's privileges");
    return true;
}

bool identity_assume_for_init(const Inside *inside, GError **error)
{
    const Plan *plan = inside->plan;
    return ((!inside_is_privileged(inside) || switch_user(plan->caller_uid, plan->caller_gid)) &&
            keep_capabilities(INIT_CAPABILITIES, false) && prctl(PR_SET_DUMPABLE, 0) == 0) ||
           fail_errno(error, "cannot drop init's privileges");
}
