/* `change/checks-config`: edits to what checks the change. */
#pragma once

#include "checks/change/edit.h"

/* Raises it for the policy, CI files, code owners and scripts that the policy runs. It needs no
 * more than the file's name, so `edit` may be NULL. True if it did. */
bool checks_config_control(const CheckInput *input, const ChangedFile *file, const Edit *edit,
                           FindingList *findings);

/* Raises it for the settings of a linter or test runner. True if it did. */
bool checks_config_settings(const Edit *edit, FindingList *findings);
