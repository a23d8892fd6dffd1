#pragma once

#include "gate/core/report.h"

/* GitLab's code quality report, without the findings that were set aside. The caller frees it. */
char *render_code_quality(const Report *report);
