#include "stages/exec/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "stages/exec/trees.h"

#define SECOND_NS G_GINT64_CONSTANT(1000000000)

enum { WATCH_LIMIT = 2000, CLOCK_TICK_US = 20000 };

GStrv snapshot_list_watched(const Run *run, const Checkout *tree)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    size_t count = 0;
    FOR_EACH(const ChangedFile, changed, run->change->files) {
        const CheckoutFile *file = g_tree_lookup(tree->files, changed->path);
        if (file != NULL && file->mode != FILE_LINK && file->mode != FILE_SUBMODULE &&
            count++ < WATCH_LIMIT)
            g_strv_builder_add(paths, file->path);
    }
    return g_strv_builder_end(paths);
}

void snapshot_free(Snapshot *snapshot)
{
    g_free(snapshot->folder);
    g_tree_unref(snapshot->files);
    g_tree_unref(snapshot->opened);
    g_free(snapshot);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

static gint64 modified_ns(const struct stat *status)
{
    const gint64 latest = G_MAXINT64 / SECOND_NS - 1;
    return CLAMP(status->st_mtim.tv_sec, 0, latest) * SECOND_NS + status->st_mtim.tv_nsec;
}

static void put_time(GTree *times, const char *path, gint64 time_ns)
{
    string_map_put(times, path, g_memdup2(&time_ns, sizeof time_ns));
}

static bool list_files(const Snapshot *snapshot, const char *folder)
{
    g_autofree char *outside = g_build_filename(snapshot->folder, folder, NULL);
    g_autoptr(GPtrArray) names = file_list(outside, NULL);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = path_join(folder, name);
        g_autofree char *full = g_build_filename(outside, name, NULL);
        const CheckoutFile *tracked = g_tree_lookup(snapshot->tree->files, path);
        struct stat status;
        if (lstat(full, &status) != 0 || (tracked != NULL && tracked->mode != FILE_SUBMODULE))
            return false;
        if (!S_ISDIR(status.st_mode))
            put_time(snapshot->files, path, modified_ns(&status));
        else if (!list_files(snapshot, path))
            return false;
    }
    return names != NULL;
}

Snapshot *snapshot_read(const char *folder, const Checkout *tree, Strings watched,
                        const SandboxOutcome *outcome)
{
    if (outcome->snapshot_ms == 0)
        return NULL;
    g_autoptr(Snapshot) snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){g_strdup(folder), tree, string_map_new(g_free), string_map_new(g_free),
                           outcome->snapshot_ms};
    for (size_t i = 0; watched[i] != NULL; i++)
        put_time(snapshot->opened, watched[i], outcome->opened_ns[i] ?: G_MAXINT64);
    return list_files(snapshot, ".") ? g_steal_pointer(&snapshot) : NULL;
}

static bool link_file(const Snapshot *snapshot, const char *path, const char *folder)
{
    g_autofree char *from = g_build_filename(snapshot->folder, path, NULL);
    g_autofree char *to = g_build_filename(folder, path, NULL);
    g_autofree char *above = g_path_get_dirname(to);
    return g_mkdir_with_parents(above, 0755) == 0 && linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0;
}

/* Some tools copy a file with its time cut down to seconds, so only a later second is newer. */
static gint64 wait_for_next_second(const Snapshot *snapshot, const GPtrArray *kept)
{
    gint64 newest = 0;
    FOR_EACH(const char, path, kept)
        newest = MAX(newest, *(const gint64 *)g_tree_lookup(snapshot->files, path) / SECOND_NS);
    gint64 left_us = (newest + 1) * G_USEC_PER_SEC + CLOCK_TICK_US - g_get_real_time();
    if (left_us > 0 && left_us <= G_USEC_PER_SEC + CLOCK_TICK_US)
        g_usleep(left_us);
    return newest + 1;
}

GTree *snapshot_start(Run *run, const Snapshot *snapshot, const GPtrArray *kept,
                      const ObjectId *commit)
{
    gint64 second = wait_for_next_second(snapshot, kept);
    g_autofree char *folder = scratch_folder("build", NULL);
    /* The new folder tells the time as the file system does, however coarse that is. */
    struct stat made;
    if (folder == NULL || stat(folder, &made) != 0 || made.st_mtim.tv_sec < second)
        return NULL;
    FOR_EACH(const char, path, kept) {
        if (!link_file(snapshot, path, folder))
            return NULL;
    }
    if (!trees_renew(run, snapshot->tree, commit))
        return NULL;
    GPtrArray *layers = g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref);
    g_ptr_array_add(layers, layer_new(folder));
    GTree *build = string_map_new((GDestroyNotify)g_ptr_array_unref);
    string_map_put(build, trees_path(run), layers);
    return build;
}
