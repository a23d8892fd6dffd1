/* Whether an edit changes a tool's settings, and not only what else the file holds. */
#pragma once

#include "checks/project/settings.h"

typedef struct {
    char *key;     /* the first setting that differs, as "tool.ruff.lint.ignore", or NULL */
    unsigned line; /* near it in the new version; 0 if that is not known */
} SettingsEdit;

/* NULL if the settings stay as they are. A version is NULL where the file is absent. What cannot be
 * read counts as changed. */
SettingsEdit *settings_edit_find(const SettingsFile *row, const Blob *before, const Blob *after);
void settings_edit_free(SettingsEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SettingsEdit, settings_edit_free)
