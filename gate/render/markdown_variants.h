/* The comment that the jobs of a matrix share. */
#pragma once

#include "gate/base/text.h"

/* The worst first. */
typedef enum {
    OUTCOME_BLOCK,
    OUTCOME_NO_VERDICT,
    OUTCOME_REVIEW,
    OUTCOME_WAITING,
    OUTCOME_PASS
} Outcome;

typedef struct {
    char *name;
    Outcome outcome;
    char *line; /* "Blocked: 1 test broken" */
} VariantResult;

/* `results` is a GPtrArray of VariantResult, for up to `count` variants; the rest are awaited. */

/* "Blocked in 1 of 3 variants: `py3.9`". The caller frees it. */
char *render_variants_line(const GPtrArray *results, unsigned count);
/* That as a heading, and a row for each. */
void markdown_append_variants(GString *out, const GPtrArray *results, unsigned count);

/* The height of all but the one variant's comment that is unfolded. */
size_t markdown_variants_height(unsigned count);

/* Starts a fold around several variants, which markdown_close_variant ends. */
void markdown_open_more_variants(GString *out, const char *what);

/* What goes before and after one variant's own comment. */
void markdown_open_variant(GString *out, const VariantResult *result, bool unfolded);
void markdown_close_variant(GString *out);
