/* Reads a commit's `.gitattributes` files. That is parsing the change, so only workers do it. */
#pragma once

#include "gate/git/conversion.h"

/* Makes the view answer for the commit whose TreeFile these are. From then on, what is stored
 * in the view stays in memory. */
bool attributes_load(View *view, const GPtrArray *files, GError **error);
bool attributes_find_conversion(View *view, const char *path, Conversion *conversion,
                                GError **error);
