#pragma once

#include "gate/base/error.h"
#include "gate/base/list.h"

enum { TOOL_QUESTION_SECONDS = 60, TOOL_DOWNLOAD_SECONDS = 30 * 60 };

/* Runs a program that the caller trusts, outside any sandbox, and returns what it printed. It runs
 * away from the `checkout`, which may be NULL, and takes no program from there. It gets no forge
 * token, and ends after `seconds` or when gate does. */
char *tool_run(Strings argv, const char *checkout, unsigned seconds, GError **error);
