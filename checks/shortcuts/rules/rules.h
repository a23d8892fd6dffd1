#pragma once

#include "checks/shortcuts/model/sources.h"

#define RULE_SPECIAL_CASED "test/special-cased"
#define RULE_STUB "change/stub"
#define RULE_GUARD "change/guard"

bool special_cases_report(const CheckInput *input, const SourceSet *sources, FindingList *findings,
                          GError **error);
void stubs_report(const SourceSet *sources, FindingList *findings);
void guards_report(const SourceSet *sources, FindingList *findings);
