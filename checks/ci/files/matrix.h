#pragma once

#include "gate/base/formats/json.h"

/* GitHub's own limit. */
enum { CI_MATRIX_LIMIT = 256 };

/* The entries of a matrix, after `exclude` and `include`, as an array of objects that the caller
 * owns. No matrix has one empty entry. NULL if it is computed in the run, or is too large. */
json_t *ci_matrix_entries(const json_t *matrix);
