#pragma once

#include "gate/base/formats/json.h"

/* Long enough that whoever controls both inputs finds no two with one digest. */
enum { DIGEST_STRONG = 32 };

/* The first `length` hexadecimal digits of the parts' SHA-256. The caller frees it. */
char *digest_of(Strings parts, int length);
/* The same for an array or an object, whatever the order of its members. */
char *digest_of_json(const json_t *value, int length);
