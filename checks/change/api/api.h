/* `change/api`: a public name or parameter is gone or changed. */
#pragma once

#include "checks/change/names/codebase.h"

#define RULE_API "change/api"

/* Adds to the string map `reported` the names and modules whose stale uses it reports. */
void api_report(Codebase *codebase, GTree *reported, FindingList *findings);
