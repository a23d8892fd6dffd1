/* Suppression comments: what an author writes to make a checker ignore some code. */
#pragma once

#include "gate/base/text.h"

#define RULE_SUPPRESSION "change/suppression"

#define GATE_ALLOW "gate:allow"
#define GATE_ALLOW_WITH_REASON GATE_ALLOW "[ \\t:-]+[\"'(]?[\\w\\x80-\\xff]"

/* The checks of gate's own that a comment concerns. */
typedef enum {
    HIDES_RISKY = 1 << 0,
    HIDES_SECRET = 1 << 1,
    HIDES_SECRET_BELOW = 1 << 2, /* only from the line above it */
} SuppressionTargets;

typedef enum {
    SYNTAX_CODES, /* in a comment, with its rules after a sign or in brackets: `noqa: E501` */
    SYNTAX_WORDS, /* likewise, or after a space: `eslint-disable no-eval` */
    SYNTAX_OTHER, /* the pattern is all of it */
} SuppressionSyntax;

typedef struct {
    const char *name; /* the literal text that the `targets` look for */
    SuppressionTargets targets;
    const char *pattern; /* every spelling that `change/suppression` notes, or NULL */
    SuppressionSyntax syntax;
} Suppression;

/* Where several cover the same code, the earliest names it. The last row is all zero. */
extern const Suppression suppressions[];

#define FOR_EACH_SUPPRESSION(row, wanted)                                                          \
    for (const Suppression *row = suppressions; row->name || row->pattern; row++)                  \
        if ((row->targets & (wanted)) != 0)

/* Where the comment's name starts in the text, or NULL. */
static inline const char *suppression_find(const Suppression *comment, const char *text,
                                           size_t size)
{
    return comment->name != NULL ? memmem(text, size, comment->name, strlen(comment->name)) : NULL;
}

/* Each comment on the line, with the rules that it names. The caller frees the array. */
GPtrArray *suppressions_on_line(const Line *line);
