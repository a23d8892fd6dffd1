#include "gate/sandbox/inside/files/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/xattr.h>

#include "gate/base/path.h"
#include "gate/sandbox/inside/state/identity.h"

/* A store while it is built. */
typedef struct {
    const Inside *inside;
    Store *store;
    GPtrArray *lowers; /* folders in the staging area, the highest first */
    bool mountable;
} StoreBuilder;

static char *make_part(const Inside *inside, GError **error)
{
    static unsigned serial;
    g_autofree char *name = g_strdup_printf(".%u", serial++);
    g_auto(Fd) folder = folder_make(inside, inside->disk, name, false);
    if (folder < 0) {
        fail_errno(error, "cannot make a folder for the sandbox");
        return NULL;
    }
    return g_build_filename(inside_has_namespaces(inside) ? STAGING : inside->plan->prefix, name,
                            NULL);
}

static bool add_mask(StoreBuilder *builder, const GPtrArray *removed, GError **error)
{
    char *part = make_part(builder->inside, error);
    if (part == NULL)
        return false;
    int folder = folder_open(AT_FDCWD, part);
    g_ptr_array_add(builder->lowers, part);
    stack_add(builder->store->original, folder);
    FOR_EACH(const char, path, removed) {
        if (!stack_hide(builder->inside, folder, path))
            return fail_errno(error, "cannot hide %s", path);
    }
    return true;
}

/* When the command is another user than the files' owner, it could neither write to them nor get
 * git to trust them. A mapped mount shows them as its own. */
static bool mount_lower(const Inside *inside, int folder, const char *part)
{
    struct stat status;
    g_auto(Fd) tree = open_tree(folder, "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH);
    if (tree < 0 || fstat(folder, &status) != 0)
        return false;
    if (inside_is_privileged(inside) && !identity_map_mount(inside, tree, &status))
        return false;
    return move_mount(tree, "", AT_FDCWD, part, MOVE_MOUNT_F_EMPTY_PATH) == 0;
}

static bool add_folder(StoreBuilder *builder, const char *path, GError **error)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return fail_errno(error, "cannot open %s", path);
    stack_add(builder->store->original, folder);
    if (!builder->mountable)
        return true;
    char *part = make_part(builder->inside, error);
    if (part == NULL)
        return false;
    g_ptr_array_add(builder->lowers, part);
    builder->mountable = mount_lower(builder->inside, folder, part);
    return true;
}

static bool add_layers(StoreBuilder *builder, GError **error)
{
    const GPtrArray *layers = builder->store->volume->layers;
    for (unsigned i = layers->len; i-- > 0;) {
        const Layer *layer = layers->pdata[i];
        if ((layer->folder != NULL && !add_folder(builder, layer->folder, error)) ||
            (layer->removed->len > 0 && !add_mask(builder, layer->removed, error)))
            return false;
    }
    return true;
}

static bool mount_overlay(const StoreBuilder *builder)
{
    g_autofree char *upper = make_part(builder->inside, NULL);
    g_autofree char *work = make_part(builder->inside, NULL);
    if (upper == NULL || work == NULL)
        return false;
    g_autofree char *lowers = list_join(builder->lowers, ":");
    /* Redirects let checked-out folders be renamed; a user namespace cannot have them. */
    g_autofree char *options =
        g_strdup_printf("lowerdir=%s,upperdir=%s,workdir=%s,%s", lowers, upper, work,
                        inside_is_privileged(builder->inside) ? "redirect_dir=on" : "userxattr");
    if (mount("overlay", builder->store->path, "overlay", MS_NOSUID | MS_NODEV, options) != 0)
        return false;
    builder->store->upper = stack_new();
    stack_add(builder->store->upper, folder_open(AT_FDCWD, upper));
    return true;
}

static bool open_output(Store *store, GError **error)
{
    const char *folder = store->volume->copied->folder;
    return store->volume->copy_out == COPY_OUT_NOTHING ||
           (store->copied = folder_open(AT_FDCWD, folder)) >= 0 ||
           fail_errno(error, "cannot open %s", folder);
}

static bool copy_in(const Inside *inside, const Store *store, int folder, GError **error)
{
    return (folder >= 0 && stack_copy(inside, store->original, folder)) ||
           fail_errno(error, "cannot copy %s into the sandbox", store->volume->path);
}

static bool needs_copy(const Inside *inside, const Volume *volume)
{
    /* Before Linux 6.6 a tmpfs has no user attributes. An unprivileged overlay on one mounts, and
     * then fails with EIO when a folder is removed and made again. */
    return volume->kind == VOLUME_WORKSPACE &&
           (inside->plan->copy_workspace || (!inside_is_privileged(inside) &&
                                             fsetxattr(inside->disk, "user.probe", "", 0, 0) != 0));
}

static bool prepare_mounted(const Inside *inside, Store *store, GError **error)
{
    const Volume *volume = store->volume;
    g_autoptr(GPtrArray) lowers = paths_new();

    StoreBuilder builder = {inside, store, lowers,
                            volume->layers->len > 0 && !needs_copy(inside, volume)};
    if (!add_layers(&builder, error) ||
        (store->path == NULL && !(store->path = make_part(inside, error))))
        return false;
    bool mounted = builder.mountable && mount_overlay(&builder);
    int folder = folder_open(AT_FDCWD, store->path);
    stack_add(store->current, folder);
    if (!mounted && volume_is_cache(volume)) {
        /* Only what `setup` added is worth a copy: the lowest layer is the caller's whole cache. */
        g_array_set_size(store->original, MAX(store->original->len, 1) - 1);
    }
    return mounted || copy_in(inside, store, folder, error);
}

const char *store_linked_cache(const Inside *inside, const Volume *volume)
{
    /* A link is read-only, which will not do for a build's results or while downloads are made. */
    if (volume->kind != VOLUME_CACHE || volume->layers->len == 0 || inside->plan->online)
        return NULL;
    return ((const Layer *)volume->layers->pdata[0])->folder;
}

/* Whatever `setup` has put in the link's place, or on the way there, stays. */
static bool link_cache(const Inside *inside, const Volume *volume, GError **error)
{
    const char *cache = store_linked_cache(inside, volume);
    g_autofree char *above = g_path_get_dirname(volume->path);
    g_auto(Fd) parent = cache != NULL ? folder_make(inside, inside->disk, above, false) : -1;
    return parent < 0 || symlinkat(cache, parent, path_name(volume->path)) == 0 ||
           errno == EEXIST || fail_errno(error, "cannot link %s", cache);
}

static bool prepare_as_folder(const Inside *inside, Store *store, GError **error)
{
    const Volume *volume = store->volume;
    store->path = plan_locate(inside->plan, volume->path);
    if (volume_is_cache(volume))
        return link_cache(inside, volume, error);
    g_autoptr(GPtrArray) lowers = paths_new();
    if (!add_layers(&(StoreBuilder){inside, store, lowers}, error))
        return false;
    int folder = folder_make(inside, inside->disk, volume->path, false);
    stack_add(store->current, folder);
    return copy_in(inside, store, folder, error);
}

static Store *store_new(const Volume *volume)
{
    Store *store = g_new(Store, 1);
    *store = (Store){volume, .original = stack_new(), .current = stack_new(), .copied = -1,
                     .snapshot = -1};
    return store;
}

static bool open_disk(Inside *inside, GError **error)
{
    const char *path = inside->plan->prefix;
    if (!inside_has_namespaces(inside))
        mkdir(path, 0700);
    else if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
             mount("tmpfs", path = STAGING, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") != 0)
        return fail_errno(error, "cannot mount a temporary file system");
    return (inside->disk = folder_open(AT_FDCWD, path)) >= 0 ||
           fail_errno(error, "cannot open %s", path);
}

/* An image is a volume too, until the root is made read-only. */
static bool prepare_root(const Inside *inside, GError **error)
{
    g_autoptr(Volumes) volumes = volumes_new();
    Volume *root = volumes_add(volumes, "/", VOLUME_READ_ONLY);
    if (inside->plan->image_root != NULL)
        volume_push_folder(root, inside->plan->image_root);
    Store *store = store_new(root);
    store->path = g_strdup(STAGED_ROOT);
    return (mkdir(STAGED_ROOT, 0755) == 0 || fail_errno(error, "cannot make the root")) &&
           prepare_mounted(inside, store, error);
}

bool stores_prepare(Inside *inside, GError **error)
{
    if (!open_disk(inside, error))
        return false;
    inside->stores = g_ptr_array_new();
    FOR_EACH(const Volume, volume, inside->plan->volumes) {
        Store *store = store_new(volume);
        g_ptr_array_add(inside->stores, store);
        if (volume->kind == VOLUME_WORKSPACE && inside->plan->snapshot_folder != NULL)
            store->snapshot = folder_open(AT_FDCWD, inside->plan->snapshot_folder);
        if (!open_output(store, error) ||
            !(inside_has_namespaces(inside) ? prepare_mounted(inside, store, error)
                                            : prepare_as_folder(inside, store, error)))
            return false;
    }
    return !inside_has_namespaces(inside) || prepare_root(inside, error);
}
