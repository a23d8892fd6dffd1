/* What several conditions ask of an operand. */
#pragma once

#include "checks/risky/conditions/site.h"

/* Whether what is known of its text matches. */
bool operand_matches(const Site *site, TSNode operand, const char *regex);
bool operand_is_list(const Site *site, TSNode operand);
