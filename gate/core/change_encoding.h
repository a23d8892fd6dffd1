/* A Change as bytes, so that a worker need not walk the history and find the renames again. It is
 * no JSON, since a path need not be UTF-8. */
#pragma once

#include "gate/core/change.h"

void change_encode(const Change *change, GString *bytes);
/* Reads only what change_encode of the same binary wrote. */
Change *change_decode(const char *bytes);
