/* The file system as the command sees it, at the `namespaces` level. */
#pragma once

#include "gate/sandbox/inside/files/decoys.h"

/* In the launcher: takes hold of what the new root will show. */
bool root_gather(Inside *inside, GError **error);
/* In init: leaves the host's root for a new one, creates the decoys, and makes it read-only. */
bool root_enter(const Inside *inside, Decoys *decoys, GError **error);
