/* Looks in the head's tests, changed or not, for the inputs and outputs of answers. */
#pragma once

#include "checks/shortcuts/model/answers.h"
#include "checks/shortcuts/model/sources.h"

typedef struct {
    const Source *source;
    const Function *function;
    const Answer *answer;
    char *test_path; /* where it was found, or NULL; the caller frees it */
    unsigned test_line;
} Wanted;

/* `wanted` holds Wanted. A test that cannot be read gets `gate/incomplete`. */
bool examples_find(const CheckInput *input, const GPtrArray *wanted, FindingList *findings,
                   GError **error);
