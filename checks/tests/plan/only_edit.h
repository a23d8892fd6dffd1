#pragma once

#include "checks/check.h"

/* If one function or one run of lines is all that the change edits, apart from prose and tests:
 * its `path`, its `first` and `last` line, and the `words` "only `total` has changed". Else NULL.
 */
json_t *only_edit_find(const CheckInput *input);
