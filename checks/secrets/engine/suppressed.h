/* Comments by which an author declares that a match is not a credential. */
#pragma once

#include "checks/secrets/formats/match.h"

/* The name of the suppression comment that covers the match, or NULL. It stands on the match's
 * line, or has the line above to itself. */
const char *secret_find_suppression(const Blob *text, const SecretMatch *match);
