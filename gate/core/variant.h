/* One job of a matrix. */
#pragma once

#include "gate/base/error.h"

/* Each has a row and a hidden line in one comment. */
enum { VARIANT_LIMIT = 64, VARIANT_NAME_LIMIT = 64 };

/* Whether `gate/NAME` can be the status of one of `count` variants, and of nothing else. */
bool variant_check(const char *name, gint64 count, GError **error);
