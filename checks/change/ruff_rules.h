/* Compares which rules two versions of ruff's settings turn on. */
#pragma once

#include "gate/base/formats/json.h"

/* Whether `select`, `ignore` and their `extend-` forms leave on every rule that was on. */
bool ruff_rules_are_kept(const json_t *before, const json_t *after);
/* Whether the file holds ruff's settings, and its new version ignores a rule more. */
bool ruff_rules_ignore_more(const Blob *before, const Blob *after);
