/* Finds the policy that judges a change. */
#pragma once

#include "gate/cli/options.h"
#include "gate/git/view.h"
#include "gate/policy/policy.h"

#define POLICY_PATH ".gate.yml"
#define POLICY_OTHER_PATH ".gate.yaml"
/* The path of the policy's `source` when there is no file. */
#define POLICY_DEFAULTS "defaults"

/* --policy, else the file in `commit` (the base), else the defaults. */
Policy *policy_source_load(View *view, const ObjectId *commit, const Options *options,
                           GError **error);
/* A file of the caller's. */
Policy *policy_source_read(const char *path, GError **error);
