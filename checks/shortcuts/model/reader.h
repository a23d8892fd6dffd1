/* What `version_read` calls for the nodes of each touched function. */
#pragma once

#include "checks/shortcuts/model/answers.h"
#include "checks/shortcuts/model/conditions.h"
#include "checks/shortcuts/model/version.h"
#include "checks/syntax/flow/branch.h"

typedef struct {
    const Version *version;
    const Syntax *syntax;
    Function *function; /* the one around the node */
    Trail trail;
    GTree *constants; /* the value's TSNode, for each constant so far that the change defines */
} Place;

/* At the function's own node. */
void body_read(const Place *place);
/* At any node in it. */
void body_read_node(const Place *place);

void conditions_read_attributes(const Place *place);
void conditions_read_branch(const Place *place, const Branch *branch);
void conditions_read_node(const Place *place);
/* Whether a branch can never be taken. */
bool branch_is_dead(const Branch *branch);
void condition_free(void *data);
/* These add to the place's function, on the lines of its node. */
Condition *conditions_add(const Place *place, ConditionKind kind, Outcome outcome,
                          const char *code);
/* `demands` is for a condition that must hold, whose parts are each a check of their own. */
void conditions_add_clauses(const Place *place, const Tokens *tokens, bool demands, Outcome outcome,
                            const char *refusal);
/* For a statement of Go that keeps a call's error or, with OUTCOME_NONE, drops it. */
void conditions_add_error(const Place *place, TSNode statement, Outcome outcome);
void condition_read_terms(Condition *condition, const Tokens *tokens, size_t first, size_t end);

void answers_read_constant(const Place *place);
void answers_read_branch(const Place *place, const Branch *branch);
void answers_read_table(const Place *place);
/* Adds to the place's function, on the lines of `node`. */
Answer *answers_add(const Place *place, TSNode node, GPtrArray *inputs, GPtrArray *outputs,
                    const char *subject);
void answer_free(void *data);
