/* What GitHub and Gitea know of the repository of an action. `action` may be hostile. */
#pragma once

#include "gate/forge/forge.h"

/* The names of its tags that are at `commit`. */
GStrv actions_find_tags(Forge *forge, const char *action, const char *commit, GError **error);

/* OWNER/NAME as the forge writes it, or NULL. The caller frees it. */
char *actions_spell(Forge *forge, const char *action);
