#pragma once

#include "gate/render/markdown_decision.h"

typedef struct {
    /* Places link to this, then the commit, a slash and the path: "https://host/o/r/blob/". */
    const char *file_url;
    const char *evidence_url;
    const DecisionHelp *decision; /* NULL away from a forge */
    size_t size_limit; /* bytes; 0 for 60,000. The worst findings are kept, the rest counted. */
    unsigned variants; /* of the matrix whose comment this is a part of, below its table; or 0 */
} MarkdownOptions;

/* A report lists no more findings as fixed, so with this many there may be others. */
enum { LISTED_FIXED_LIMIT = 20 };

/* The pull request comment. The caller frees it. */
char *render_markdown(const Report *report, const MarkdownOptions *options);

/* The verdict and its reason in one plain line: "Blocked: 1 test broken". The caller frees it. */
char *render_verdict_line(const Report *report);
