#include "gate/sandbox/plan/volume.h"

#include "gate/base/path.h"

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
