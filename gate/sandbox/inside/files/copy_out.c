#include "gate/sandbox/inside/files/copy_out.h"

#include <errno.h>
#include <fcntl.h>

#include "gate/base/glob.h"
#include "gate/sandbox/inside/files/store.h"

typedef struct {
    Inside *inside;
    const Store *store;
    unsigned index;
    GString *path; /* of the entry at hand, within the volume */
    CopyOut copy_out;
    guint64 limit, bytes;
    /* Only for a snapshot, which reports nothing: */
    bool (*may_go_on)(void *data);
    void *data;
    bool has_failed;
} CopyOutWalk;

static bool is_snapshot(const CopyOutWalk *walk)
{
    return walk->may_go_on != NULL;
}

/* One folder in each of its forms. */
typedef struct WalkLevel {
    LayerStack *current, *original;
    LayerStack *upper; /* NULL if it is not known what was written */
    struct WalkLevel *parent;
    const LayerEntry *entry; /* in the parent */
    unsigned depth;
    Fd copied; /* made when first needed */
} WalkLevel;

static void level_clear(WalkLevel *level)
{
    g_array_unref(level->current);
    g_array_unref(level->original);
    g_clear_pointer(&level->upper, g_array_unref);
    if (level->copied >= 0)
        close(level->copied);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WalkLevel, level_clear)

static int output_folder(WalkLevel *level)
{
    if (level->copied < 0 && level->parent != NULL) {
        int above = output_folder(level->parent);
        mkdirat(above, level->entry->name, entry_mode(level->entry));
        level->copied = folder_open(above, level->entry->name);
    }
    return level->copied;
}

static void leave_behind(CopyOutWalk *walk, const char *why)
{
    walk->has_failed = true;
    if (is_snapshot(walk))
        return;
    g_autofree char *path = text_clip(walk->path->str, NAME_MAX);
    g_autofree char *text = g_strdup_printf("`%s` did not come out of the sandbox: %s", path, why);
    channel_send(walk->inside->channel, MESSAGE_LEFT_BEHIND, walk->index, text);
}

static void report_change(const CopyOutWalk *walk)
{
    if (walk->store->volume->kind == VOLUME_WORKSPACE && !is_snapshot(walk))
        inside_report(walk->inside, ATTEMPT_CHANGE, true, walk->path->str);
}

static bool is_wanted(const CopyOutWalk *walk)
{
    const Volume *volume = walk->store->volume;
    if (walk->copy_out == COPY_OUT_MATCHES)
        return glob_match_paths((Strings)volume->globs->pdata, walk->path->str);
    return walk->copy_out != COPY_OUT_NOTHING;
}

static void take_file(CopyOutWalk *walk, WalkLevel *level, const LayerEntry *entry)
{
    report_change(walk);
    if (!is_wanted(walk))
        return;
    if (S_ISLNK(entry->status.st_mode) && walk->copy_out != COPY_OUT_LAYER) {
        leave_behind(walk, "it is a link");
    } else if ((guint64)entry->status.st_size > walk->limit - walk->bytes) {
        g_autofree char *size = g_format_size_full(walk->limit, G_FORMAT_SIZE_IEC_UNITS);
        g_autofree char *why = g_strdup_printf("the limit for all files is %s", size);
        leave_behind(walk, why);
    } else {
        walk->bytes += entry->status.st_size;
        if (!entry_copy(entry, output_folder(level)))
            leave_behind(walk, g_strerror(errno));
    }
}

static void note_removal(const CopyOutWalk *walk, bool is_folder)
{
    CopyOut copy_out = is_snapshot(walk) ? COPY_OUT_NOTHING : walk->copy_out;
    if (!is_folder)
        report_change(walk);
    if (copy_out == COPY_OUT_LAYER || (copy_out == COPY_OUT_CHANGES && !is_folder))
        channel_send(walk->inside->channel, MESSAGE_REMOVED, walk->index, walk->path->str);
}

static bool is_earlier(struct timespec left, struct timespec right)
{
    return left.tv_sec != right.tv_sec ? left.tv_sec < right.tv_sec : left.tv_nsec < right.tv_nsec;
}

static bool looks_unchanged(const LayerEntry *now, const LayerEntry *before)
{
    const struct stat *left = &now->status;
    const struct stat *right = &before->status;
    return left->st_mtim.tv_sec == right->st_mtim.tv_sec &&
           left->st_mtim.tv_nsec == right->st_mtim.tv_nsec && left->st_size == right->st_size &&
           ((left->st_mode ^ right->st_mode) & S_IFMT) == 0 &&
           entry_mode(now) == entry_mode(before);
}

/* `mv`, `cp -p` and archives keep a file's time, but nothing can set the time of its last change.
 */
static bool keeps_content(const CopyOutWalk *walk, const LayerEntry *now, const LayerEntry *before)
{
    return is_earlier(now->status.st_ctim, walk->inside->started) ||
           entry_content_equal(now, before);
}

static void walk_level(CopyOutWalk *walk, WalkLevel *level);

static void descend(CopyOutWalk *walk, WalkLevel *level, const LayerEntry *entry)
{
    const char *name = entry->name;
    if (level->depth == STACK_DEPTH_LIMIT || walk->path->len >= PATH_MAX - NAME_MAX - 2) {
        leave_behind(walk, "it lies too deep");
        return;
    }
    g_auto(WalkLevel) inner = {stack_enter(level->current, name),
                               stack_enter(level->original, name),
                               level->upper != NULL ? stack_enter(level->upper, name) : NULL,
                               level,
                               entry,
                               level->depth + 1,
                               -1};
    if (walk->copy_out == COPY_OUT_LAYER && inner.current->len > 0)
        output_folder(&inner);
    g_string_append_c(walk->path, '/');
    walk_level(walk, &inner);
}

static void visit(CopyOutWalk *walk, WalkLevel *level, const char *name)
{
    LayerEntry now;
    LayerEntry before;
    LayerEntry written;
    bool exists = stack_find(level->current, name, &now);
    bool existed = stack_find(level->original, name, &before);
    bool is_folder = exists && S_ISDIR(now.status.st_mode);
    bool was_folder = existed && S_ISDIR(before.status.st_mode);
    /* This is what keeps the time in step with what was written, not with the size of the tree. */
    bool untouched = level->upper != NULL && !stack_find(level->upper, name, &written);
    if (exists && existed && looks_unchanged(&now, &before) &&
        (is_folder ? untouched : keeps_content(walk, &now, &before)))
        return;
    if (existed && (!exists || is_folder != was_folder))
        note_removal(walk, was_folder);
    if (exists && !is_folder)
        take_file(walk, level, &now);
    if (is_folder || (was_folder && walk->copy_out != COPY_OUT_LAYER))
        descend(walk, level, is_folder ? &now : &before);
}

static void walk_level(CopyOutWalk *walk, WalkLevel *level)
{
    g_autoptr(GPtrArray) present = stack_names(level->current);
    g_autoptr(GPtrArray) earlier = stack_names(level->original);
    size_t length = walk->path->len;
    g_ptr_array_extend_and_steal(present, g_steal_pointer(&earlier));
    g_ptr_array_sort(present, list_compare_strings);
    for (unsigned i = 0; i < present->len; i++) {
        if (is_snapshot(walk) && (walk->has_failed |= !walk->may_go_on(walk->data)))
            return;
        const char *name = present->pdata[i];
        bool is_git = walk->store->volume->kind == VOLUME_WORKSPACE && level->depth == 0 &&
                      text_equal(name, ".git");
        if (is_git || (i > 0 && text_equal(name, present->pdata[i - 1])))
            continue;
        g_string_append(walk->path, name);
        visit(walk, level, name);
        g_string_truncate(walk->path, length);
    }
}

static bool needs_walk(const Inside *inside, const Store *store)
{
    if (store->current->len == 0)
        return false;
    g_autoptr(GPtrArray) written = store->upper != NULL ? stack_names(store->upper) : NULL;
    bool reported = store->volume->kind == VOLUME_WORKSPACE && inside->plan->observe;
    return (written == NULL || written->len > 0) &&
           (reported || store->volume->copy_out != COPY_OUT_NOTHING);
}

void copy_out_all(Inside *inside)
{
    for (unsigned i = 0; i < inside->stores->len; i++) {
        const Store *store = inside->stores->pdata[i];
        if (!needs_walk(inside, store))
            continue;
        g_autoptr(GString) path = g_string_new(NULL);
        g_ptr_array_add(store->volume->globs, NULL);
        walk_level(
            &(CopyOutWalk){inside, store, i, path, store->volume->copy_out,
                           store->volume->copy_out_limit},
            &(WalkLevel){store->current, store->original, store->upper, .copied = store->copied});
    }
}

bool copy_out_snapshot(Inside *inside, bool (*may_go_on)(void *data), void *data)
{
    FOR_EACH(const Store, store, inside->stores) {
        if (store->snapshot < 0 || store->current->len == 0)
            continue;
        g_autoptr(GString) path = g_string_new(NULL);
        CopyOutWalk walk = {
            inside,      store, 0, path, COPY_OUT_LAYER, inside->plan->disk, .may_go_on = may_go_on,
            .data = data};
        walk_level(&walk, &(WalkLevel){store->current, store->original, store->upper,
                                       .copied = store->snapshot});
        return !walk.has_failed;
    }
    return false;
}
