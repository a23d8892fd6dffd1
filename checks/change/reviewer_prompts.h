/* `change/agent-instructions` for added text that tells a model reviewer what to do. */
#pragma once

#include "checks/change/edit.h"

/* Raises it once for a file. In an assistant's own file, an order to approve needs to name no
 * reader. True if it did. */
bool reviewer_prompts_report(const Edit *edit, bool is_for_agents, FindingList *findings);
