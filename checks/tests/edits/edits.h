/* What a change does to the text of its tests. */
#pragma once

#include "checks/check.h"
#include "checks/syntax/renamed.h"

/* `suites` are the FoundSuite that the change concerns. Raises `test/no-assertion`, `test/timing`
 * and `test/unread`, and what only the text can show of `test/removed` and `test/not-run`. Returns
 * the arrays `present` and `gone`, of what DeclaredTest describes. */
json_t *edits_describe(const CheckInput *input, const GPtrArray *suites, const Renamed *renamed,
                       FindingList *findings);
