#pragma once

#include "checks/check.h"

#define RULE_CHECKS_CONFIG "change/checks-config"
#define RULE_ACTION_VERSION "change/action-version"
#define RULE_SUBMODULE "change/submodule"
#define RULE_SENSITIVE_PATH "change/sensitive-path"
#define RULE_LARGE "change/large"
#define RULE_SYNTAX "change/syntax"
#define RULE_AGENT_INSTRUCTIONS "change/agent-instructions"
#define RULE_BINARY "change/binary"

/* Judges the change itself. Its argument is `policy_path`. Its facts are three lists of paths:
 * `exempt`, `settings` (files in which a tool's settings change) and `scripts` (shell scripts whose
 * names do not show it). */
extern const Check check_change;
