#pragma once

#include "gate/base/list.h"

/* Matches a repository path as .gitignore does. `*`, `?` and `[a-z]` stay within one folder, `**`
 * spans folders, and `{a,b}` gives alternatives. A pattern with no slash but a last one matches at
 * any depth, and one that matches a folder matches all that is in it. */
bool glob_match_path(const char *pattern, const char *path);

/* The last pattern that matches decides; one that starts with `!` says no. These are typed by
 * people, so each also matches as it was meant: with backslashes between folders, with accents
 * composed or not, and as a list of several. */
bool glob_match_paths(Strings patterns, const char *path);

/* The items of "a, b", or of several lines. The caller frees them. */
GStrv glob_split(const char *text);

/* Matches the whole of a name such as a rule id, branch or host. Here `*` matches slashes too. */
bool glob_match_name(const char *pattern, const char *name);
bool glob_match_any_case(const char *pattern, const char *name);
