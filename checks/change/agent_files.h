/* `change/agent-instructions` for the files that steer coding assistants and model reviewers. */
#pragma once

#include "checks/change/edit.h"
#include "checks/change/link_names.h"

/* Raises it at most once: for text that instructs a reviewer, or else if the file is one of those
 * or a link offers it as one, unless it `is_guarded` by another rule. `edit` may be NULL. */
void agent_files_report(const LinkNames *links, const ChangedFile *file, const Edit *edit,
                        bool is_guarded, FindingList *findings);
