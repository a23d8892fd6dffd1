#include "gate/sandbox/inside/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include "gate/sandbox/inside/files/layer_stack.h"

enum { BLOCK_SIZE = 512, SECOND_MS = 1000, DISK_WALK_REST = 20, DYING_US = 1000 };

/* The fields of /proc/PID/stat, counted from the one after the name. */
enum {
    STAT_PARENT = 1,
    STAT_FIRST_TIME = 11,
    STAT_LAST_TIME = 14,
    STAT_THREADS = 17,
    STAT_RESIDENT = 21,
    STAT_COUNT,
};

typedef struct {
    pid_t pid, parent;
    guint64 ticks, threads, resident;
    bool ours;
} Process;

static bool read_about(pid_t pid, const char *name, char *text, size_t capacity)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd >= 0 ? read(fd, text, capacity - 1) : -1;
    text[MAX(size, 0)] = '\0';
    return size > 0;
}

static bool read_process(pid_t pid, Process *process)
{
    char text[KIB];
    /* A process chooses its own name, which may hold brackets too. */
    const char *rest = read_about(pid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (rest == NULL)
        return false;
    guint64 fields[STAT_COUNT] = {0};
    for (int i = 0; i < STAT_COUNT && (rest = strchr(rest, ' ')) != NULL; i++)
        fields[i] = g_ascii_strtoull(++rest, NULL, 10);
    *process = (Process){pid, (pid_t)fields[STAT_PARENT], .threads = fields[STAT_THREADS],
                         .resident = fields[STAT_RESIDENT] * getpagesize()};
    for (int i = STAT_FIRST_TIME; i <= STAT_LAST_TIME; i++)
        process->ticks += fields[i];
    return true;
}

/* Orphans come to init, so each process of the command descends from it. */
static void mark_descendants(GArray *processes)
{
    g_autoptr(GHashTable) ours = g_hash_table_new(NULL, NULL);
    g_hash_table_add(ours, GINT_TO_POINTER(getpid()));
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = 0; i < processes->len; i++) {
            Process *process = &g_array_index(processes, Process, i);
            if (!process->ours && g_hash_table_contains(ours, GINT_TO_POINTER(process->parent))) {
                g_hash_table_add(ours, GINT_TO_POINTER(process->pid));
                process->ours = grew = true;
            }
        }
    }
}

static GArray *list_processes(void)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(Process));
    g_autoptr(GPtrArray) names = file_list("/proc", NULL);
    FOR_EACH(const char, name, names) {
        Process process;
        if (g_ascii_isdigit(name[0]) && read_process(atoi(name), &process))
            g_array_append_val(processes, process);
    }
    mark_descendants(processes);
    for (unsigned i = processes->len; i-- > 0;) {
        if (!g_array_index(processes, Process, i).ours)
            g_array_remove_index_fast(processes, i);
    }
    return processes;
}

/* A memfd holds memory without being mapped. `seen` keeps one from counting twice. */
static guint64 memory_in_descriptors(pid_t pid, GHashTable *seen)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GPtrArray) names = file_list(folder, NULL);
    guint64 bytes = 0;
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_file_read_link(path, NULL);
        struct stat status;
        if (target != NULL && g_str_has_prefix(target, "/memfd:") && stat(path, &status) == 0 &&
            g_hash_table_add(seen, GSIZE_TO_POINTER(status.st_ino)))
            bytes += (guint64)status.st_blocks * BLOCK_SIZE;
    }
    return bytes;
}

static guint64 memory_in_files(const Inside *inside, const GArray *processes)
{
    guint64 bytes = 0;
    struct statvfs shared;
    struct shm_info segments;
    if (inside_has_namespaces(inside) && statvfs("/dev/shm", &shared) == 0)
        bytes += (shared.f_blocks - shared.f_bfree) * shared.f_frsize;
    if (inside_has_namespaces(inside) && shmctl(0, SHM_INFO, (struct shmid_ds *)&segments) >= 0)
        bytes += segments.shm_rss * getpagesize();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < processes->len; i++)
        bytes += memory_in_descriptors(g_array_index(processes, Process, i).pid, seen);
    return bytes;
}

static guint64 kibibytes_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found != NULL ? g_ascii_strtoull(found + strlen(label), NULL, 10) * KIB : 0;
}

/* Resident sizes count a page once for each process that shares it, and mapped files too. Shares
 * are exact but slow to read, so they only confirm. */
static guint64 exact_memory(const GArray *processes, guint64 in_files)
{
    guint64 anonymous = 0;
    guint64 shared = 0;
    for (unsigned i = 0; i < processes->len; i++) {
        const Process *process = &g_array_index(processes, Process, i);
        char text[4 * KIB];
        if (!read_about(process->pid, "smaps_rollup", text, sizeof text) && errno == EACCES)
            anonymous += process->resident;
        anonymous += kibibytes_after(text, "Pss_Anon:");
        shared += kibibytes_after(text, "Pss_Shmem:");
    }
    return anonymous + MAX(shared, in_files);
}

static guint64 size_of_tree(const LayerStack *stack, unsigned depth)
{
    guint64 bytes = 0;
    g_autoptr(GPtrArray) names = stack_names(stack);
    FOR_EACH(const char, name, names) {
        LayerEntry entry;
        if (!stack_find(stack, name, &entry))
            continue;
        bytes += (guint64)entry.status.st_blocks * BLOCK_SIZE;
        if (S_ISDIR(entry.status.st_mode) && depth < STACK_DEPTH_LIMIT) {
            g_autoptr(LayerStack) inner = stack_enter(stack, name);
            bytes += size_of_tree(inner, depth + 1);
        }
    }
    return bytes;
}

static guint64 size_of_volumes(const Inside *inside)
{
    g_autoptr(LayerStack) prefix = stack_new();
    stack_add(prefix, folder_open(inside->disk, "."));
    return size_of_tree(prefix, 0);
}

static bool disk_is_full(Usage *usage)
{
    const Inside *inside = usage->inside;
    struct statvfs disk;
    if (inside_has_namespaces(inside))
        return fstatvfs(inside->disk, &disk) == 0 && (disk.f_bfree == 0 || disk.f_ffree == 0);
    gint64 start = g_get_monotonic_time();
    if (start < usage->next_disk_check_us)
        return false;
    guint64 size = size_of_volumes(inside);
    usage->next_disk_check_us = start + (g_get_monotonic_time() - start) * DISK_WALK_REST;
    return size >= usage->disk_at_start + inside->plan->disk;
}

Usage usage_start(const Inside *inside)
{
    return (Usage){inside, inside_has_namespaces(inside) ? 0 : size_of_volumes(inside)};
}

void usage_expect_end(Usage *usage)
{
    usage->next_disk_check_us = 0;
    usage->ended = 1;
}

static guint64 reaped_cpu_ms(void)
{
    struct rusage used = {0};
    getrusage(RUSAGE_CHILDREN, &used);
    return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * SECOND_MS +
           (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / SECOND_MS;
}

Limit usage_check(Usage *usage)
{
    const Plan *plan = usage->inside->plan;
    g_autoptr(GArray) processes = list_processes();
    Process total = {0};
    for (unsigned i = 0; i < processes->len; i++) {
        const Process *process = &g_array_index(processes, Process, i);
        total.ticks += process->ticks;
        total.threads += process->threads;
        total.resident += process->resident;
    }
    if (total.threads + usage->ended >= plan->processes)
        return LIMIT_PROCESSES;
    if (total.ticks * SECOND_MS / sysconf(_SC_CLK_TCK) + reaped_cpu_ms() > plan->cpu_ms)
        return LIMIT_CPU;
    guint64 in_files = memory_in_files(usage->inside, processes);
    if (total.resident + in_files > plan->memory &&
        exact_memory(processes, in_files) > plan->memory)
        return LIMIT_MEMORY;
    return disk_is_full(usage) ? LIMIT_DISK : LIMIT_NONE;
}

/* A process can fork between a listing and its death, so the listing is repeated. Nothing is reaped
 * meanwhile: one that keeps moving to a new id fills its limit of processes, and is caught. */
static void kill_descendants(void)
{
    g_autoptr(GHashTable) killed = g_hash_table_new(NULL, NULL);
    for (bool found = true; found;) {
        found = false;
        g_autoptr(GArray) processes = list_processes();
        for (unsigned i = 0; i < processes->len; i++) {
            pid_t pid = g_array_index(processes, Process, i).pid;
            kill(pid, SIGKILL);
            found |= g_hash_table_add(killed, GINT_TO_POINTER(pid));
        }
    }
}

/* Reaps those that have ended, and tells whether any are left. */
static bool has_children(void)
{
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG | __WALL)) > 0)
        ;
    return reaped == 0;
}

void usage_end_all(const Inside *inside)
{
    /* As the first process of a PID namespace, this reaches all of it at once and nothing else. */
    if (inside_has_namespaces(inside) && getpid() == 1) {
        kill(-1, SIGKILL);
        while (waitpid(-1, NULL, __WALL) > 0)
            ;
    }
    /* A blocking wait would never return if a listing had missed a process. */
    while (has_children()) {
        kill_descendants();
        g_usleep(DYING_US);
    }
}
