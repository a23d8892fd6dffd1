#pragma once

#include "gate/base/blob.h"
#include "gate/core/rule.h"
#include "gate/policy/sections/change.h"
#include "gate/policy/sections/dependencies.h"
#include "gate/policy/sections/lint.h"
#include "gate/policy/sections/review.h"
#include "gate/policy/sections/rules.h"
#include "gate/policy/sections/sandbox.h"
#include "gate/policy/sections/secrets.h"
#include "gate/policy/sections/test.h"

#define POLICY_SIZE_LIMIT MIB

typedef enum { MODE_ENFORCE, MODE_REPORT } PolicyMode;

/* Immutable. It owns everything that it points to, except the rules. */
typedef struct {
    guint64 version;
    PolicyMode mode;
    SandboxSettings sandbox;
    SetupCommand setup; /* its `run` is NULL if there is none */
    GPtrArray *lint;    /* LintCommand; NULL means detect, empty means none */
    GPtrArray *test;    /* TestSuite; likewise */
    StrengthSettings strength;
    BehaviorSettings behavior;
    GPtrArray *rules; /* RuleSetting */
    PathSettings paths;
    ChangeSettings change;
    SecretSettings secrets;
    Strings redact;
    DependencySettings dependencies;
    AgentSettings agents;
    ReviewSettings review;
    GPtrArray *allow; /* AllowEntry */

    const RuleSet *known_rules;
    Blob *source; /* the file as written; empty for the defaults */
    GPtrArray *memory, *lists;
} Policy;

extern const Section policy_section;

/* Errors give path, line, column and the nearest valid word. An empty file gives the defaults. */
Policy *policy_parse(const Blob *file, const RuleSet *known_rules, GError **error);
void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)
