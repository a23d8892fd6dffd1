/* Searches one text as it stands, without decoding any of it. Both functions append to `matches`,
 * and fail if a pattern gave up. */
#pragma once

#include "checks/secrets/engine/pattern.h"
#include "checks/secrets/formats/match.h"

bool search_table(Matcher *matcher, const Blob *text, Matches *matches, GError **error);

/* For a format that has no anchor. */
bool search_custom(FormatPattern *pattern, Matcher *matcher, const Blob *text, Matches *matches,
                   GError **error);
