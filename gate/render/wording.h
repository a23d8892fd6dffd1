/* What the comment and the terminal both say. The texts are plain, with `backticks` for code, and
 * not yet escaped. The caller frees each; NULL means that there is nothing to say. */
#pragma once

#include "gate/core/report.h"

extern const char *const stage_titles[];
extern const char *const verdict_titles[];

/* Whether the only thing that holds the change is that something could not be checked. */
bool wording_only_incomplete(const Report *report);

/* Whether even as a note it means little without its excerpt. */
bool wording_needs_excerpt(const Finding *finding);

char *wording_duration(gint64 milliseconds);
/* "path:line" */
char *wording_place(const char *path, unsigned line);
/* "allowed by policy: the reason" */
char *wording_allowance(const Finding *finding);
/* Sentences on what did not run, and on whatever else limits the verdict. */
GStrv wording_caveats(const Report *report);
/* "28 December" */
char *wording_deadline(const Report *report);
/* "Owner: `@org/security`, by 28 December." */
char *wording_owners(const Report *report);
/* What was judged, under which policy and in which sandbox. */
char *wording_provenance(const Report *report);
