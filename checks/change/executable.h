#pragma once

#include "gate/base/blob.h"
#include "gate/core/change.h"

/* What kind of compiled code a file holds, such as "an ELF binary", or NULL. Pictures, fonts and
 * other data are none. */
const char *executable_kind(const Blob *content, FileMode mode);
