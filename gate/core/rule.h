#pragma once

#include "gate/core/vocabulary.h"

/* The action for each severity. */
typedef struct {
    Action of[SEVERITY_COUNT];
} ActionMap;

// clang-format off
#define BY_SEVERITY(critical, high, medium, low, unknown) {{critical, high, medium, low, unknown}}
#define ALWAYS(action) BY_SEVERITY(action, action, action, action, action)
#define FOR_AGENTS(...) .for_agents = &(const ActionMap)__VA_ARGS__
// clang-format on

typedef struct {
    /* An id that ends in a slash and a star stands for the ids that a policy adds to its family. */
    const char *id;
    const char *title; /* "A test is broken" */
    ActionMap actions;
    const char *explanation; /* why the rule exists */
    const char *remedy;      /* for a finding that brings none of its own */
    const char *one, *many;  /* for the headline: "test broken", "tests broken" */
    unsigned cwe;            /* 0 if none fits */
    /* The default for a change that declares an AI author; NULL if it is the same. */
    const ActionMap *for_agents;
    bool remedy_is_general; /* beside a finding it would say nothing, so only the manual has it */
} Rule;

/* Every rule that a build knows, as a GPtrArray of const Rule. */
typedef GPtrArray RuleSet;

void rule_set_add(RuleSet *rules, const Rule *table, size_t count);
/* The rule with this id, else the one that stands for its family, else NULL. */
const Rule *rule_set_find(const RuleSet *rules, const char *id);

#define RULE_INCOMPLETE "gate/incomplete"
extern const Rule rule_incomplete;
