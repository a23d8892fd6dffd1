/* The modules and names that come with a language, in any version. */
#pragma once

#include "checks/change/names/dialect.h"

/* `name` is the first part of what is imported. */
bool standard_has_module(Family family, const char *name);
/* Whether any file can use the name without declaring it. */
bool standard_has_global(Family family, const char *name);
/* Whether so many types have a member of this name that it says nothing of its object. */
bool standard_has_member(const char *name);
