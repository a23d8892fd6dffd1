#pragma once

#include "gate/base/formats/json.h"
#include "gate/policy/policy.h"

/* The policy with its defaults filled in. Both forms parse back to the same policy. */
json_t *policy_to_json(const Policy *policy);
char *policy_to_yaml(const Policy *policy);
/* The same for two files that mean the same policy. The caller frees it. */
char *policy_digest(const Policy *policy);

/* A text as a YAML scalar, quoted only if it must be. */
void yaml_append_text(GString *out, const char *text);
/* A member of a map, on lines of its own that start with `depth` spaces. */
void yaml_append_member(GString *out, const char *key, const json_t *value, int depth);
