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
/* The path of the policy that the user is editing: in `folder` (NULL for here), or else at the top
 * of its checkout. NULL if there is none. The caller frees it. */
char *policy_source_find_working_copy(const char *folder);
/* A file of the caller's. */
Policy *policy_source_read(const char *path, GError **error);
/* The policy of a project that has none. */
Policy *policy_source_defaults(GError **error);
