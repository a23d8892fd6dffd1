#include "gate/sandbox/inside/files/decoys.h"

#include <fcntl.h>
#include <stdalign.h>
#include <sys/inotify.h>

#include "gate/base/path.h"
#include "gate/sandbox/inside/files/layer_stack.h"
#include "gate/sandbox/plan/credentials.h"

typedef struct {
    const Credential *credential;
    int watch;
    int folder;
    int second_folder; /* the one with its second name, or -1 */
} Decoy;

/* A second name for the same file. A watch on a folder sees only the opens made through it. */
static int add_second_name(const Inside *inside, int top, int folder, const Credential *credential)
{
    g_autofree char *path = g_build_filename(SECOND_NAMES, credential->path, NULL);
    g_autofree char *above = g_path_get_dirname(path);
    int second_folder = folder_make(inside, top, above, false);
    /* It is there already if `setup` filled it in. */
    G_GNUC_UNUSED int linked = linkat(folder, path_name(path), second_folder, path_name(path), 0);
    return second_folder;
}

static void create_one(Decoys *decoys, const Inside *inside, int top, const char *home,
                       const Credential *credential)
{
    g_autofree char *path = g_build_filename(home, credential->path, NULL);
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Fd) folder = folder_make(inside, top, above, false);
    int file = openat(folder, path_name(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool has_second = credential->variable != NULL && text_equal(home, SANDBOX_HOME);
    g_auto(Fd) second_folder = has_second ? add_second_name(inside, top, folder, credential) : -1;
    if (file < 0)
        return;
    bool ready = fd_write_all(file, credential->text, strlen(credential->text)) &&
                 fchown(file, inside->uid, inside->gid) == 0;
    close(file);
    g_autofree char *located = plan_locate(inside->plan, has_second ? above : path);
    Decoy decoy = {credential, ready ? inotify_add_watch(decoys->events, located, IN_OPEN) : -1,
                   g_steal_fd(&folder), g_steal_fd(&second_folder)};
    g_ptr_array_add(decoys->created, g_memdup2(&decoy, sizeof decoy));
}

static void create_in_home(Decoys *decoys, const Inside *inside, const char *home)
{
    g_auto(Fd) top =
        folder_open(AT_FDCWD, inside_has_namespaces(inside) ? "/" : inside->plan->prefix);
    for (const Credential *credential = credentials; credential->path != NULL; credential++) {
        /* Tools look in $HOME, so the caller's home needs no routine decoys. */
        if (!credential->routine || text_equal(home, SANDBOX_HOME))
            create_one(decoys, inside, top, home, credential);
    }
}

static bool watch_files(const Decoys *decoys, const Plan *plan)
{
    for (unsigned i = 0; i < plan->watched->len; i++) {
        g_autofree char *path = g_strconcat(plan->prefix, plan_workspace(plan)->path, "/",
                                            plan->watched->pdata[i], NULL);
        int watch =
            inotify_add_watch(decoys->events, path,
                              IN_OPEN | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF | IN_DONT_FOLLOW);
        if (watch < 0)
            return false;
        g_hash_table_insert(decoys->watched, GINT_TO_POINTER(watch), GUINT_TO_POINTER(i));
    }
    return true;
}

void decoys_create(Decoys *decoys, const Inside *inside)
{
    const Plan *plan = inside->plan;
    decoys->created = g_ptr_array_new();
    decoys->watched = g_hash_table_new(NULL, NULL);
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

static void report_watched(const Decoys *decoys, const Inside *inside, int watch)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    g_autofree char *when = g_strdup_printf("%lld%09ld", (long long)now.tv_sec, now.tv_nsec);
    void *index = NULL;
    bool is_known =
        g_hash_table_lookup_extended(decoys->watched, GINT_TO_POINTER(watch), NULL, &index);
    channel_send(inside->channel, MESSAGE_OPENED_WATCHED, GPOINTER_TO_UINT(index),
                 is_known ? when : NULL);
}

static void report_event(const Decoys *decoys, Inside *inside, const struct inotify_event *event)
{
    if (event->mask == IN_IGNORED)
        return;
    FOR_EACH(const Decoy, decoy, decoys->created) {
        if (decoy->watch == event->wd && event->wd >= 0) {
            if (decoy->second_folder >= 0 &&
                (event->len == 0 || !text_equal(event->name, path_name(decoy->credential->path))))
                return;
            g_autofree char *subject = g_strconcat("~/", decoy->credential->path, NULL);
            inside_report(inside, ATTEMPT_CREDENTIAL, decoy->credential->routine, subject);
            return;
        }
    }
    report_watched(decoys, inside, event->wd);
}

bool decoys_check(const Decoys *decoys, Inside *inside)
{
    alignas(struct inotify_event) char bytes[64 * KIB];
    ssize_t size = read(decoys->events, bytes, sizeof bytes);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        report_event(decoys, inside, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return size > 0;
}

/* One that `setup` has filled in is a real file now. */
static void remove_if_empty(int folder, const Credential *credential)
{
    const char *name = path_name(credential->path);
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        (size_t)status.st_size == strlen(credential->text))
        unlinkat(folder, name, 0);
}

void decoys_remove(const Decoys *decoys)
{
    FOR_EACH(const Decoy, decoy, decoys->created) {
        remove_if_empty(decoy->folder, decoy->credential);
        remove_if_empty(decoy->second_folder, decoy->credential);
    }
}
