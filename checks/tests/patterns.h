/* Matching that only ranks or words things, where a pattern that gives up may count as no match. */
#pragma once

#include "gate/base/regex.h"
#include "gate/base/text.h"

static inline bool pattern_finds(const GRegex *pattern, const char *text)
{
    return text != NULL && g_regex_match(pattern, text, 0, NULL);
}

/* The groups of the first match, with "" for those that took no part, or NULL. The caller frees
 * it. Group 0 is the whole match. */
GStrv pattern_groups(const GRegex *pattern, const char *text);

/* The first group of the first match, or NULL. The caller frees it. */
char *pattern_capture(const GRegex *pattern, const char *text);

/* Adds the first group of every match to a string map. */
void pattern_collect(const GRegex *pattern, const char *text, GTree *found);

/* `text` without what matches. The caller frees it. */
char *pattern_remove(const GRegex *pattern, const char *text);

/* `text` without the escape sequences that colour it. The caller frees it. */
char *pattern_remove_colours(const char *text);
