#pragma once

#include "checks/check.h"

/* "only `total` has changed", if one function or one run of lines is all that the change edits,
 * apart from prose and tests; or NULL. The caller frees it. */
char *only_edit_find(const CheckInput *input);
