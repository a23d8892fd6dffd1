/* Puts the figures of a search into the report's `functions`. */
#pragma once

#include "stages/tests/run/suite.h"

/* Takes the `behavior` of a suite's `details`: the `functions` of check_behavior_search. */
void behavior_write_accounts(json_t *details, FunctionAccounts *accounts);
/* Says why, for each edited function in a language with a driver that no search knows of. */
void behavior_explain_the_rest(const GPtrArray *suites, FunctionAccounts *accounts);
