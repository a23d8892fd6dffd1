#pragma once

#include "checks/check.h"

/* What `gate init` takes from the base's CI. It is told the `forge` (github, gitea or gitlab) and
 * whether the project `has_policy`. It gives `policy`, `job`, `stricter`, `account`, `suites`,
 * `linters` and GitLab's `stages`. */
extern const Check check_ci_import;

/* Gives `unrun`, the names of the checks in the base's CI that gate does not run. */
extern const Check check_ci_unrun;
