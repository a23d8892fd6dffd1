#pragma once

#include "stages/registries/caller.h"

/* The header with the caller's login for the registry at `url`, or NULL. It comes from a URL of the
 * caller's own that `url` lies below, or from the user's .npmrc or .netrc. The caller frees it. */
char *login_for(const CallerRegistries *caller, const char *url, const char *checkout);
