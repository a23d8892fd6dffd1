/* A format's PCRE2 pattern, compiled on first use: most runs need a handful of the table's. */
#pragma once

#include <pcre2.h>

#include "checks/secrets/formats/format.h"

/* Starts as {format}. Threads may share one. */
typedef struct {
    const SecretFormat *format;
    pcre2_code *code;
} FormatPattern;

void pattern_clear(FormatPattern *pattern);

/* What one thread needs to run patterns. */
typedef struct Matcher Matcher;
Matcher *matcher_new(void);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

typedef struct {
    size_t start, end;
} Span;

typedef enum { PATTERN_ABSENT, PATTERN_FOUND, PATTERN_GAVE_UP } PatternResult;

/* Looks for a match that starts from `starts.start` to `starts.end`, both included. */
PatternResult pattern_find(FormatPattern *pattern, Matcher *matcher, const Blob *text, Span starts,
                           Span *found);
