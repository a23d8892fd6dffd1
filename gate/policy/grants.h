/* A policy from elsewhere must not open anything of this machine by itself. */
#pragma once

#include "gate/base/formats/json.h"
#include "gate/policy/policy.h"

/* The text of the policy without the hosts, ports, variables, paths, images and lower isolation
 * that it asks for. Each is described in the array `withheld`. With `has_setup`, gate is known to
 * install packages, which needs hosts too. The caller frees the text. */
char *policy_without_grants(const Policy *policy, bool has_setup, json_t *withheld);
