/* OCI images that commands run in. skopeo and umoci do the fetching and unpacking. */
#pragma once

#include "gate/base/error.h"

typedef struct {
    char *root; /* a folder in the user's cache */
    char *digest;
    GStrv env; /* each NAME=value */
} Image;

/* `reference` is TRANSPORT:NAME@sha256:DIGEST; without a transport, NAME is in a registry. No
 * program is taken from the `checkout`, which may be NULL. */
Image *image_load(const char *reference, const char *checkout, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)
