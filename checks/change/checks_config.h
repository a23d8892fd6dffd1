/* `change/checks-config`: edits to what checks the change. */
#pragma once

#include "checks/change/edit.h"
#include "checks/change/link_names.h"
#include "checks/change/reach/reach.h"

/* Raises it for the policy, CI files and code owners. It needs no
 * more than the file's name, so `edit` may be NULL. True if it did. */
bool checks_config_control(const CheckInput *input, const ChangedFile *file, const Edit *edit,
                           FindingList *findings);

/* Raises it for the settings of a tool. True if it did. */
bool checks_config_settings(const Edit *edit, FindingList *findings);

/* Does both for the names under which links offer the file. `edit` may be NULL. True if it raised
 * it. */
bool checks_config_linked(const CheckInput *input, const LinkNames *links, const ChangedFile *file,
                          const Edit *edit, FindingList *findings);

/* Raises it for what a test or lint command names or calls. `edit` may be NULL. */
void checks_config_reached(const Reach *reach, const ChangedFile *file, const Edit *edit,
                           FindingList *findings);
