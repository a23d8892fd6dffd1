/* The text around a candidate. Every look is bounded, which keeps a scan linear. */
#pragma once

#include "checks/secrets/formats/match.h"
#include "gate/base/regex.h"

/* The text from `before` bytes ahead of the match to `after` bytes past it. */
Blob context_around(const Candidate *candidate, size_t before, size_t after);
/* At most `reach` bytes that end where the match starts, or start where it ends. */
Blob context_before(const Candidate *candidate, size_t reach);
Blob context_after(const Candidate *candidate, size_t reach);
/* The part of the match's line that is within `reach` of it. */
Blob context_line(const Candidate *candidate, size_t reach);
/* From the start of the anchor to the start of the match, which is not before it. */
Blob context_since_anchor(const Candidate *candidate);

bool context_holds(Blob context, const char *literal);
bool context_matches(Blob context, const GRegex *regex);
bool value_matches(const Candidate *candidate, const GRegex *regex);
/* The first group of the first match, which the caller frees, or NULL. */
char *context_capture(Blob context, const GRegex *regex);

/* The name that the match is assigned to, or "". The caller frees it. */
char *context_assigned_name(const Candidate *candidate);

/* Decodes `size` bytes of either base64 alphabet, padded or not. The caller frees it. */
GString *context_decode_base64(const char *text, size_t size);
