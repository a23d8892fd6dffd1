/* An `if`, a ternary or an arm of a `switch`, in any language. */
#pragma once

#include "checks/syntax/flow/steps.h"

typedef struct {
    Tokens *condition; /* of an arm, its labels */
    Nodes *then;
    TSNode otherwise;
    TSNode test;     /* the condition's node; of an arm, what its `switch` is about */
    bool is_negated; /* `unless`, or the shell's `||` */
    bool is_arm;
} Branch;

/* False if the node being visited is none. The branch starts as zero, and is cleared either way. */
bool branch_read(Branch *branch, const Syntax *syntax, Trail trail);
void branch_clear(Branch *branch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Branch, branch_clear)

/* Where the clause that starts at `first` ends: at the next `or` or `and` that `joints` has, or at
 * the end. Those in the arguments of a call do not count. */
size_t clause_end(const Tokens *condition, size_t first, Strings joints);
#define JOINTS_OR STRINGS("||", "or")
#define JOINTS_ALL STRINGS("||", "or", "&&", "and")
