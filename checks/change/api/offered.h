/* Which changed files are worth comparing. */
#pragma once

#include "checks/change/names/codebase.h"

/* Whether the file offered an API that its edit can have broken. It parses nothing. */
bool revision_may_break(Codebase *codebase, const Revision *revision);
