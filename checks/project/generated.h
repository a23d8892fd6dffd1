/* The paths that the base marks as generated or vendored, in its `.gitattributes` files or under
 * `paths.ignore`. Nothing that the change adds exempts a file. */
#pragma once

#include "checks/check.h"

typedef struct Exemptions Exemptions;

/* Borrows the input. A snapshot has no base, so its own attributes count. */
Exemptions *exemptions_load(const CheckInput *input, GError **error);
void exemptions_free(Exemptions *exemptions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exemptions, exemptions_free)

/* Reads the attributes of each folder on first use, so only one thread may call it. */
bool exemptions_cover(Exemptions *exemptions, const char *path);
