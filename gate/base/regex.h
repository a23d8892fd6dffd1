/* PCRE2 for ordinary jobs. Subjects are bytes, so text that is not UTF-8 still matches.
 *
 * PCRE2 gives up a search that backtracks too much. That must never pass for "no match", so, as
 * with ferror, the thread remembers it until regex_check asks. Every worker, stage and command asks
 * before it answers; ask sooner to blame one file. The build refuses GLib's own matching functions.
 */
#pragma once

#include "gate/base/error.h"
#include "gate/base/text.h"

/* Fails with GATE_ERROR_LIMIT if a search of this thread was given up since the last call. */
bool regex_check(GError **error);
/* The same, with a message that names the file. Call it within a RegexScope. */
bool regex_check_file(const char *path, GError **error);

/* Within `g_auto(RegexScope) scope = regex_scope_enter()`, a check sees only the searches made
 * since. An earlier failure comes back at the end, so that it is not blamed on this file. */
typedef bool RegexScope;
RegexScope regex_scope_enter(void);
void regex_scope_leave(const RegexScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegexScope, regex_scope_leave)

/* For a thread that takes over the work of one that failed regex_check. */
void regex_note_limit(void);

/* Compiles a pattern of ours once and keeps it in `*slot`, which is static. Thread-safe. */
const GRegex *regex_once(GRegex **slot, const char *pattern);

/* `regex_finds(REGEX("^a+"), text)`: each use has its own slot. */
#define REGEX(pattern)                                                                             \
    ({                                                                                             \
        static GRegex *slot_;                                                                      \
        regex_once(&slot_, pattern);                                                               \
    })

/* The same for a string constant in a table, which has no slot. */
const GRegex *regex_constant(const char *pattern);

/* A NULL text matches nothing. */
bool regex_finds(const GRegex *regex, const char *text);
bool regex_finds_in(const GRegex *regex, const char *bytes, size_t size);

/* The same for string constants. Over a long text they run as machine code. */
bool pattern_finds(const char *pattern, const char *text);
bool pattern_finds_in(const char *pattern, const char *bytes, size_t size);
bool pattern_finds_in_blob(const char *pattern, const Blob *blob);

/* Both set `match`, found or not, and the caller frees it. */
bool regex_match(const GRegex *regex, const char *text, GMatchInfo **match);
bool regex_match_in(const GRegex *regex, const char *bytes, size_t size, GMatchInfo **match);
bool regex_next(GMatchInfo *match);

#define FOR_EACH_MATCH(match, regex, text)                                                         \
    for (g_autoptr(GMatchInfo) match = regex_first(regex, text); g_match_info_matches(match);      \
         regex_next(match))
GMatchInfo *regex_first(const GRegex *regex, const char *text);

/* The caller frees what the functions below return. */

/* The groups of the first match, with "" for those that took no part, or NULL. Group 0 is the whole
 * match. */
GStrv regex_groups(const GRegex *regex, const char *text);
/* The first group of the first match, or NULL. */
char *regex_capture(const GRegex *regex, const char *text);
/* Adds the first group of every match to a string map. */
void regex_collect(const GRegex *regex, const char *text, GTree *found);

/* `text` with each match replaced. In `replacement`, \1 stands for the first group. */
char *regex_replace(const GRegex *regex, const char *text, const char *replacement);
char *regex_remove(const GRegex *regex, const char *text);
/* `text` without the escape sequences that colour it. */
char *regex_remove_colours(const char *text);
