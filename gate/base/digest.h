#pragma once

#include "gate/base/list.h"

/* Long enough that whoever controls both inputs finds no two with one digest. */
enum { DIGEST_STRONG = 32 };

/* The first `length` hexadecimal digits of the parts' SHA-256. The caller frees it. */
char *digest_of(Strings parts, int length);
