#include "gate/sandbox/plan/volume.h"

#include "gate/base/path.h"

/* Downloads and content-addressed build results. None of these folders holds settings or tokens. */
static const struct {
    const char *inside;
    const char *variable, *below_variable;
    const char *below_home;
} caches[] = {
    {SANDBOX_HOME "/go/pkg/mod", "GOMODCACHE", "", NULL},
    {SANDBOX_HOME "/go/pkg/mod", "GOPATH", "pkg/mod", "go/pkg/mod"},
    {SANDBOX_GO_CACHE, "GOCACHE", "", ".cache/go-build"},
    {SANDBOX_HOME "/.cargo/registry", "CARGO_HOME", "registry", ".cargo/registry"},
    {SANDBOX_HOME "/.local/lib", "PYTHONUSERBASE", "lib", ".local/lib"},
    {SANDBOX_HOME "/.m2/repository", NULL, NULL, ".m2/repository"},
    {SANDBOX_HOME "/.gradle/caches/modules-2", "GRADLE_USER_HOME", "caches/modules-2",
     ".gradle/caches/modules-2"},
    {SANDBOX_HOME "/.gradle/wrapper", "GRADLE_USER_HOME", "wrapper", ".gradle/wrapper"},
    {SANDBOX_HOME "/.cache/node/corepack", "COREPACK_HOME", "", ".cache/node/corepack"},
    {SANDBOX_HOME "/.cache/ms-playwright", NULL, NULL, ".cache/ms-playwright"},
};

Layer *layer_new(const char *folder)
{
    Layer *layer = g_atomic_rc_box_new0(Layer);
    layer->folder = g_strdup(folder);
    layer->removed = paths_new();
    return layer;
}

Layer *layer_ref(Layer *layer)
{
    return g_atomic_rc_box_acquire(layer);
}

static void layer_clear(void *data)
{
    Layer *layer = data;
    g_free(layer->folder);
    g_ptr_array_unref(layer->removed);
}

void layer_unref(Layer *layer)
{
    g_atomic_rc_box_release_full(layer, layer_clear);
}

static void volume_free(void *data)
{
    Volume *volume = data;
    g_free(volume->path);
    g_ptr_array_unref(volume->layers);
    g_ptr_array_unref(volume->globs);
    layer_unref(volume->copied);
    g_free(volume);
}

Volumes *volumes_new(void)
{
    return g_ptr_array_new_with_free_func(volume_free);
}

Volume *volumes_add(Volumes *volumes, const char *path, VolumeKind kind)
{
    Volume *volume = g_new0(Volume, 1);
    volume->path = g_strdup(path);
    volume->kind = kind;
    volume->layers = g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref);
    volume->globs = paths_new();
    volume->copied = layer_new(NULL);
    g_ptr_array_add(volumes, volume);
    return volume;
}

Volume *volumes_find(const Volumes *volumes, const char *path)
{
    FOR_EACH(Volume, volume, volumes) {
        if (text_equal(volume->path, path))
            return volume;
    }
    return NULL;
}

static char *locate_cache(size_t index)
{
    const char *chosen = caches[index].variable != NULL ? g_getenv(caches[index].variable) : NULL;
    if (chosen != NULL && g_path_is_absolute(chosen))
        return g_build_filename(chosen, caches[index].below_variable, NULL);
    if (caches[index].below_home == NULL)
        return NULL;
    return g_build_filename(g_get_home_dir(), caches[index].below_home, NULL);
}

Volumes *volumes_new_standard(void)
{
    Volumes *volumes = volumes_new();
    FOR_EACH_STRING(path, STRINGS("/tmp", "/var/tmp", SANDBOX_HOME))
        volumes_add(volumes, path, VOLUME_PLAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++) {
        g_autofree char *folder = locate_cache(i);
        if (folder != NULL && g_file_test(folder, G_FILE_TEST_IS_DIR) &&
            volumes_find(volumes, caches[i].inside) == NULL)
            volume_push_folder(volumes_add(volumes, caches[i].inside, VOLUME_CACHE), folder);
    }
    return volumes;
}

void volume_push(Volume *volume, Layer *layer)
{
    g_ptr_array_add(volume->layers, layer_ref(layer));
}

void volume_push_folder(Volume *volume, const char *folder)
{
    g_ptr_array_add(volume->layers, layer_new(folder));
}

void volume_set_copy_out(Volume *volume, CopyOut copy_out, const char *folder, guint64 limit)
{
    volume->copy_out = copy_out;
    volume->copy_out_limit = limit;
    text_set(&volume->copied->folder, folder);
}
