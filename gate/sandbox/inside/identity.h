/* Who the command and init are, and what they may still do. */
#pragma once

#include "gate/sandbox/inside/inside.h"

/* Sets the command's ids, and enters every namespace of the level but that of processes. */
bool identity_choose(Inside *inside, GError **error);

/* A user namespace in which a mount shows this owner's files as the command's, or -1. */
int identity_mapping(const Inside *inside, uid_t owner, gid_t group);

bool identity_assume_for_command(const Inside *inside, GError **error);
/* Init becomes the caller, so that what it hands back is the caller's, and keeps only the
 * capabilities that watching, ending and harvesting take. */
bool identity_assume_for_init(const Inside *inside, GError **error);
