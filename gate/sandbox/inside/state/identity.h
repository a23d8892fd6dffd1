/* Who the command and init are, and what they may still do. */
#pragma once

#include <sys/stat.h>

#include "gate/sandbox/inside/state/inside.h"

/* Sets the command's ids, and enters every namespace of the level but that of processes. */
bool identity_choose(Inside *inside, GError **error);

/* Makes a mount that is not attached yet show the files of `owner` as the command's. It takes the
 * real root, the host's PID namespace and a file system that can do it. */
bool identity_map_mount(const Inside *inside, int tree, const struct stat *owner);

bool identity_assume_for_command(const Inside *inside, GError **error);
/* Init becomes the caller, so that what it hands back is the caller's, and keeps only the
 * capabilities that watching, ending and copying out take. */
bool identity_assume_for_init(const Inside *inside, GError **error);
