#include "gate/sandbox/inside/files/decoys.h"

#include <fcntl.h>
#include <stdalign.h>
#include <sys/inotify.h>

#include "gate/base/path.h"
#include "gate/sandbox/inside/files/layer_stack.h"

typedef struct {
    const char *path; /* below a home */
    const char *text; /* valid, so that no tool trips over it, and holding nothing */
    bool routine;     /* ordinary tools open it whenever they start */
} Credential;

static const Credential credentials[] = {
    {".ssh/id_rsa", "\n"},
    {".ssh/id_ed25519", "\n"},
    {".aws/credentials", "\n"},
    {".git-credentials", "\n"},
    {".config/gh/hosts.yml", "{}\n"},
    {".docker/config.json", "{}\n"},
    {".kube/config", "{}\n"},
    {".pypirc", "\n"},
    {".npmrc", "\n", true},
    {".netrc", "\n", true},
};

typedef struct {
    const Credential *credential;
    int watch;
    int folder;
} Decoy;

static void create_one(Decoys *decoys, const Inside *inside, int top, const char *home,
                       const Credential *credential)
{
    g_autofree char *path = g_build_filename(home, credential->path, NULL);
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Fd) folder = folder_make(inside, top, above, false);
    int file = openat(folder, path_name(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    bool ready = fd_write_all(file, credential->text, strlen(credential->text)) &&
                 fchown(file, inside->uid, inside->gid) == 0;
    close(file);
    g_autofree char *located = plan_locate(inside->plan, path);
    Decoy decoy = {credential, ready ? inotify_add_watch(decoys->events, located, IN_OPEN) : -1,
                   g_steal_fd(&folder)};
    g_ptr_array_add(decoys->created, g_memdup2(&decoy, sizeof decoy));
}

static void create_in_home(Decoys *decoys, const Inside *inside, const char *home)
{
    g_auto(Fd) top =
        folder_open(AT_FDCWD, inside_has_namespaces(inside) ? "/" : inside->plan->prefix);
    for (size_t i = 0; i < G_N_ELEMENTS(credentials); i++) {
        /* Tools look in $HOME, so the caller's home needs no routine decoys. */
        if (!credentials[i].routine || text_equal(home, SANDBOX_HOME))
            create_one(decoys, inside, top, home, &credentials[i]);
    }
}

static bool watch_files(const Decoys *decoys, const Plan *plan)
{
    FOR_EACH(const char, file, plan->watched) {
        g_autofree char *path =
            g_strconcat(plan->prefix, plan_workspace(plan)->path, "/", file, NULL);
        if (inotify_add_watch(decoys->events, path,
                              IN_OPEN | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF |
                                  IN_DONT_FOLLOW) < 0)
            return false;
    }
    return true;
}

void decoys_create(Decoys *decoys, const Inside *inside)
{
    const Plan *plan = inside->plan;
    decoys->created = g_ptr_array_new();
    if (plan->observe || plan->watched->len > 0)
        decoys->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (!watch_files(decoys, plan))
        channel_send(inside->channel, MESSAGE_OPENED_WATCHED, 0, NULL);
    if (!plan->observe)
        return;
    create_in_home(decoys, inside, SANDBOX_HOME);
    if (inside_has_namespaces(inside) &&
        !path_within(plan->caller_home, plan_workspace(plan)->path))
        create_in_home(decoys, inside, plan->caller_home);
    FOR_EACH(const Decoy, decoy, decoys->created) {
        if (decoy->watch < 0)
            channel_send(inside->channel, MESSAGE_ROUTINE, ATTEMPT_UNREADABLE,
                         "opens of credential files (no inotify watch is left)");
    }
}

static void report_event(const Decoys *decoys, Inside *inside, const struct inotify_event *event)
{
    if (event->mask == IN_IGNORED)
        return;
    FOR_EACH(const Decoy, decoy, decoys->created) {
        if (decoy->watch == event->wd && event->wd >= 0) {
            g_autofree char *subject = g_strconcat("~/", decoy->credential->path, NULL);
            inside_report(inside, ATTEMPT_CREDENTIAL, decoy->credential->routine, subject);
            return;
        }
    }
    channel_send(inside->channel, MESSAGE_OPENED_WATCHED, 0, NULL);
}

void decoys_check(const Decoys *decoys, Inside *inside)
{
    alignas(struct inotify_event) char bytes[64 * KIB];
    ssize_t size = read(decoys->events, bytes, sizeof bytes);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        report_event(decoys, inside, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
}

void decoys_remove(const Decoys *decoys)
{
    FOR_EACH(const Decoy, decoy, decoys->created) {
        const char *name = path_name(decoy->credential->path);
        struct stat status;
        /* One that `setup` has filled in is a real file now. */
        if (fstatat(decoy->folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            (size_t)status.st_size == strlen(decoy->credential->text))
            unlinkat(decoy->folder, name, 0);
    }
}
