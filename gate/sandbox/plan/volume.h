/* The folders that a command may write to. Each starts as a stack of layers, which stay untouched.
 */
#pragma once

#include "gate/base/list.h"

#define SANDBOX_HOME "/home/sandbox"
#define SANDBOX_IN "/run/gate/in"
#define SANDBOX_OUT "/run/gate/out"

typedef struct {
    char *folder;       /* of the host, or NULL if the layer only hides */
    GPtrArray *removed; /* paths that it hides in the layers below */
} Layer;

Layer *layer_new(const char *folder);
Layer *layer_ref(Layer *layer);
void layer_unref(Layer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layer, layer_unref)

typedef enum {
    VOLUME_PLAIN,
    VOLUME_WORKSPACE,
    VOLUME_READ_ONLY,
    VOLUME_CACHE,       /* too large to copy, and of no consequence if it starts empty */
    VOLUME_BUILD_CACHE, /* the same, but of no use unless it can be written to */
} VolumeKind;

/* What comes back from a volume. */
typedef enum {
    COPY_OUT_NOTHING,
    COPY_OUT_MATCHES, /* regular files that were written and match `globs` */
    COPY_OUT_CHANGES, /* all regular files that were written, and each file that was deleted */
    COPY_OUT_LAYER,   /* all that it takes to bring the volume to this state again */
} CopyOut;

typedef struct {
    char *path;
    VolumeKind kind;
    GPtrArray *layers; /* the lowest first */

    CopyOut copy_out;
    GPtrArray *globs;
    guint64 copy_out_limit; /* bytes */
    Layer *copied;          /* takes what is copied out; its folder exists */
    bool is_optional;       /* it is no fault of the command's if a file stays behind */
} Volume;

static inline bool volume_is_cache(const Volume *volume)
{
    return volume->kind == VOLUME_CACHE || volume->kind == VOLUME_BUILD_CACHE;
}

/* A GPtrArray that owns its volumes. */
typedef GPtrArray Volumes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Volumes, g_ptr_array_unref)
Volumes *volumes_new(void);
Volume *volumes_add(Volumes *volumes, const char *path, VolumeKind kind);
Volume *volumes_find(const Volumes *volumes, const char *path);

/* Each puts a layer on top. */
void volume_push(Volume *volume, Layer *layer);
void volume_push_folder(Volume *volume, const char *folder);

void volume_set_copy_out(Volume *volume, CopyOut copy_out, const char *folder, guint64 limit);
