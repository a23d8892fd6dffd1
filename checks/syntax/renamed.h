/* The modules and symbols that a change renames or moves. */
#pragma once

#include "gate/git/view.h"

typedef struct Renamed Renamed;

/* `files` are ChangedFile, with their renames. Never fails: what cannot be read renames nothing. */
Renamed *renamed_detect(View *view, const GPtrArray *files);
void renamed_free(Renamed *renamed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renamed, renamed_free)

bool renamed_is_empty(const Renamed *renamed);

/* The caller frees what the two below return. */

/* `text` with each whole word that is an old name replaced by the new one. */
char *renamed_apply(const Renamed *renamed, const char *text);

typedef enum { RENAMED_FORWARDS, RENAMED_BACKWARDS } RenameDirection;

/* `from` with those of its differences to `to`, a version of the same file on the other side, that
 * only follow a rename or a move. A namesake that `to` has kept stays as it is. */
char *renamed_follow(const Renamed *renamed, RenameDirection direction, const char *from,
                     const char *to);
