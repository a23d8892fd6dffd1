/* OCI images that commands run in. skopeo and umoci do the fetching and unpacking. */
#pragma once

#include "gate/base/error.h"

typedef struct {
    char *root; /* a folder in the user's cache */
    char *digest;
    GStrv env; /* each NAME=value */
} Image;

/* `reference` is TRANSPORT:NAME@sha256:DIGEST; without a transport, NAME is in a registry. */
Image *image_load(const char *reference, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)
