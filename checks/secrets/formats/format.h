/* What a credential looks like. A new format is one row of formats/table.c. */
#pragma once

#include "gate/base/text.h"
#include "gate/core/vocabulary.h"

/* How a row's literal anchors and its pattern fit together. The credential is what the pattern
 * matches, so `\K` and lookaheads keep its surroundings out. */
typedef enum {
    SHAPE_PREFIXED,   /* an anchor starts the credential, and the pattern is the rest */
    SHAPE_INFIX,      /* the pattern starts at most `lead` bytes before an anchor */
    SHAPE_KEYWORD,    /* the pattern starts soon after an anchor, which may be in any case */
    SHAPE_INTRODUCED, /* the pattern starts right after an anchor, which may be in any case */
    SHAPE_DOCUMENT,   /* there is no pattern: `find` reads the text around an anchor */
    SHAPE_FILE,       /* a whole file, known by its name */
    SHAPE_FREE,       /* a policy's pattern, which has no anchor */
    SHAPE_LITERAL,    /* `pattern` is the value itself */
} FormatShape;

typedef enum {
    SECRET_TOKEN,    /* random text that a provider issued */
    SECRET_KEY,      /* key material, which anyone can make */
    SECRET_PASSWORD, /* what a person may have chosen, so it may be guessable */
} SecretKind;

typedef struct Candidate Candidate;

/* Looks closer at a match, and may grade it. False means that it is not this format. */
typedef bool Validator(Candidate *candidate);

typedef struct {
    const char *id;
    const char *title; /* NULL in a row that is another form of an earlier one */
    Severity severity;
    FormatShape shape;
    const char *anchors; /* separated by `|`; each has at least three bytes */
    const char *pattern;
    Validator *validate; /* or NULL */
    SecretKind kind;
    unsigned lead;
    /* A release reported its values under a vaguer row, whose fingerprints policies may hold. */
    bool refines;
    /* Appends each SecretMatch and returns the offset that it has read up to. It need not look at
     * anything before `floor`. */
    size_t (*find)(const Candidate *anchor, size_t floor, GArray *matches);
} SecretFormat;

/* Where two rows match the same text, the earlier one names it. */
extern const SecretFormat secret_formats[];
extern const size_t secret_format_count;

/* The first row with this id, or NULL. */
const SecretFormat *secret_format_find(const char *id);
