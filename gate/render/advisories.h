/* What is said of advisories. The caller frees the texts, which are plain. */
#pragma once

#include "gate/core/finding_group.h"

/* Whether the group is several vulnerabilities of one release. */
bool advisories_make_up(const FindingGroup *group);
/* "`lodash` 4.17.4 adds 3 advisories: 1 critical, 2 high" */
char *advisories_title(const FindingGroup *group);
char *advisories_remedy(const FindingGroup *group);

/* An advisory's id, as a link to its page if it is a plain one. */
void markdown_append_advisory(GString *out, const char *id);
