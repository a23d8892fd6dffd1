#pragma once

#include "gate/base/formats/json.h"

/* The policy file as a JSON Schema, for editors. The caller owns it. */
json_t *policy_json_schema(void);
