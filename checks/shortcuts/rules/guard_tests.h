/* Whether a change edits the tests of a check that it removes. */
#pragma once

#include "checks/shortcuts/model/conditions.h"
#include "checks/shortcuts/model/sources.h"

/* A GPtrArray with what the change does to each file of tests. It borrows the sources. */
GPtrArray *test_edits_read(const SourceSet *sources);
bool test_edits_concern(const GPtrArray *edits, const Function *function, const Condition *guard);
