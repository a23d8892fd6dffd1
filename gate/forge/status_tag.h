/* The end of a status's description: "Needs review: 1 risky call [#7 s3f9a1c0b7d2e4a68]". Statuses
 * cannot be edited, and jobs that post at once lose none, so gate's runs tell each other here. */
#pragma once

#include "gate/core/vocabulary.h"
#include "gate/forge/records.h"

enum { MATRIX_LENGTH = 6, TICKET_LENGTH = 6, SEAL_LENGTH = 16, DECISIONS_LENGTH = 6 };

/* The texts are hexadecimal, and empty if they do not apply. */
typedef struct {
    unsigned pull;                  /* 0 for a push */
    char matrix[MATRIX_LENGTH + 1]; /* the same for the variants that make up one verdict */
    bool has_verdict;
    Verdict verdict;
    bool approved;                  /* the pass rests on an approval */
    char ticket[TICKET_LENGTH + 1]; /* names the variant's part of the comment */
    char seal[SEAL_LENGTH + 1];     /* of the comment's record of shown findings */
    /* Of the report that the comment keeps. Without one, a pass has that of what was judged. */
    char report[SEAL_LENGTH + 1];
    char decisions[DECISIONS_LENGTH + 1]; /* those that were applied, if no comment says so */
} StatusTag;

/* With a space before it, or NULL if it has nothing to say. The caller frees it. */
char *status_tag_format(const StatusTag *tag);
/* All zero for a status that has none. */
StatusTag status_tag_of(const PostedStatus *status);
/* The description without it. The caller frees it. */
char *status_text_of(const PostedStatus *status);
