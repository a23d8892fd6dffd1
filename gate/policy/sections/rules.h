/* The parts of a policy that decide what a finding does. */
#pragma once

#include "gate/core/rule.h"
#include "gate/policy/sections/schema.h"

typedef struct {
    const char *pattern; /* a rule id or a glob of them */
    ActionMap actions;
    bool given[SEVERITY_COUNT];
} RuleSetting;

typedef struct {
    bool builtin;
    Strings branches, labels, trailers, authors;
} AgentMatch;

typedef struct {
    AgentMatch match;
    GPtrArray *rules; /* RuleSetting, with the rules' own defaults; they only ever tighten */
} AgentSettings;

bool agent_match_is_possible(const AgentMatch *match);

typedef struct {
    const char *rule, *fingerprint, *advisory, *package;
    Strings path;
    const char *reason;
    const char *until; /* YYYY-MM-DD, the last day on which it holds */
} AllowEntry;

extern const Section agents_section, allow_section;
