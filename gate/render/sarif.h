#pragma once

#include "gate/core/report.h"
#include "gate/core/rule.h"

/* SARIF 2.1.0. The caller frees it. */
char *render_sarif(const Report *report, const RuleSet *rules);
