#pragma once

#include "checks/secrets/formats/format.h"

/* One credential in a text. */
typedef struct SecretMatch {
    const SecretFormat *format;
    size_t start, end; /* in the text as it was given, however the credential is encoded there */
    char *value;       /* decoded */
    char *name;        /* what it is assigned to or opens, or NULL */
    Severity severity;
    Confidence confidence;
    const char *doubt;          /* why it was graded down, or NULL; static */
    const char *encoding;       /* "base64", or NULL; static */
    bool harmless;              /* a placeholder or a public value, which no later row may claim */
    bool guessable;             /* a password such as tests and manuals make up all the time */
    struct SecretMatch *vaguer; /* the match that this one refines, or NULL */
} SecretMatch;

/* A match that is being validated, in the text that it was found in. */
struct Candidate {
    const Blob *text;
    size_t anchor, anchor_end;
    size_t body; /* where the match starts, after its prefix if it has one */
    SecretMatch match;
};

/* A GArray that owns its SecretMatch. */
typedef GArray Matches;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, g_array_unref)
Matches *matches_new(void);
void match_clear(SecretMatch *match);

static inline SecretMatch *matches_at(const Matches *matches, size_t index)
{
    return &g_array_index(matches, SecretMatch, index);
}

/* Whether it blocks, unless a policy says otherwise. */
static inline bool match_blocks(const SecretMatch *match)
{
    return match->severity < SEVERITY_MEDIUM && match->confidence == CONFIDENCE_CONFIRMED;
}

/* Whether it is only a note, unless a policy says otherwise. */
static inline bool match_is_note(const SecretMatch *match)
{
    return match->severity == SEVERITY_LOW || match->confidence == CONFIDENCE_INFORMATIONAL;
}

void matches_sort(Matches *matches);
/* Sorts by place, keeps one of each overlapping group, and drops the harmless. */
void matches_resolve_overlaps(Matches *matches);

/* These grade a candidate and give true, so that a validator can return them. */
bool candidate_lower(Candidate *candidate, Confidence confidence, const char *doubt);
bool candidate_dismiss(Candidate *candidate);
