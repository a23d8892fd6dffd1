#include "gate/base/blob.h"

typedef struct {
    Blob blob;
    GDestroyNotify release;
    void *owner;
} OwnedBlob;

Blob *blob_new(const char *path, const char *bytes, size_t size, GDestroyNotify release,
               void *owner)
{
    OwnedBlob *owned = g_new(OwnedBlob, 1);
    *owned = (OwnedBlob){{g_strdup(path), bytes, size}, release, owner};
    return &owned->blob;
}

Blob *blob_new_take(const char *path, char *bytes, size_t size)
{
    return blob_new(path, bytes, size, g_free, bytes);
}

void blob_free(Blob *blob)
{
    if (blob == NULL)
        return;
    OwnedBlob *owned = (OwnedBlob *)blob;
    owned->release(owned->owner);
    g_free((char *)blob->path);
    g_free(owned);
}
