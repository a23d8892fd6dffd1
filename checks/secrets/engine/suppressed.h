/* Comments by which an author declares that a match is not a credential. */
#pragma once

#include "checks/secrets/formats/match.h"

/* The name of the mark that covers the match, or NULL. A mark stands on the match's line, or in a
 * comment that has the line above to itself. */
const char *secret_find_suppression(const Blob *text, const Match *match);
