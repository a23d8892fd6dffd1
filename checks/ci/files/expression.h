/* The expressions of GitHub's workflows and of GitLab's rules. A value that only a run has is
 * unknown, and so is what depends on it. */
#pragma once

#include "gate/base/formats/json.h"

/* An object of `context` with this key has other members than those given, which are unknown. In
 * any other object, an absent member is null. GitLab's variables are under "env". */
#define CI_OPEN "..."

/* The value, which the caller owns, or NULL if it is unknown or the expression is malformed. */
json_t *ci_evaluate(const char *expression, const json_t *context);

/* Whether the value of an `if`, with or without `${{ }}`, is known to be false, or true. */
bool ci_is_false(const json_t *condition, const json_t *context);
bool ci_is_true(const json_t *condition, const json_t *context);

/* A copy with each `${{ }}` filled in, by CI_UNKNOWN if need be. The caller owns it. */
json_t *ci_fill(const json_t *value, const json_t *context);
/* The same for a text; NULL for any other value. */
char *ci_fill_text(const json_t *value, const json_t *context);

/* Whether the text has a part that is unknown, or that a workflow would evaluate. */
bool ci_is_unknown(const char *text);
