/* How the common coding assistants sign their work. All of it is matched in any letter case. */
#pragma once

#include "gate/base/list.h"

/* `identity` is "Name <address>". */
bool assistant_is_author(const char *identity);
/* `trailer` is "Key: value". */
bool assistant_left_trailer(const char *trailer);
/* `authors` are those of the change's commits: Devin Smith may have a branch `devin/fix`. */
bool assistant_named_branch(const char *branch, Strings authors);
