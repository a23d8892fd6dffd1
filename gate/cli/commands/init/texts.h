/* What `gate init` writes and prints, from the facts of check_ci_import. The caller frees each. */
#pragma once

#include "gate/base/formats/json.h"

/* A short, commented policy. */
char *init_policy_text(const json_t *facts);

/* A workflow with the fewest rights, which uses `action` (OWNER/NAME@REF). */
char *init_workflow_text(const json_t *facts, const char *action, bool for_gitea);
/* The second workflow, which posts for forks. */
char *init_post_workflow_text(const char *action);
/* A job for .gitlab-ci.yml to include. */
char *init_gitlab_text(const json_t *facts, const char *action);

/* Each step of the CI with its coverage, what gate will run, and how that is stricter. */
char *init_account_text(const json_t *facts, bool wrote_policy);
