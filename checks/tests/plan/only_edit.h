#pragma once

#include "checks/check.h"

/* "path:line" if one line is all that the change edits, apart from prose and new files of tests;
 * or NULL. The caller frees it. */
char *only_edit_find(const CheckInput *input);
