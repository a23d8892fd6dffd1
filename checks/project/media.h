/* Film, sound, pictures and fonts, which may be far larger than any text. */
#pragma once

#include "gate/git/view.h"

/* As large as a file of the sandbox's tree may be. */
#define MEDIA_SIZE_LIMIT (1024 * MIB)

/* As `view_load`, but a file that is named as media and is no text may be over `limit`. */
Blob *media_load(View *view, const TreeFile *file, size_t limit, GError **error);
