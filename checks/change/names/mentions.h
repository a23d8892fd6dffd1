/* Which files of the head have certain words, found in one reading of the repository. */
#pragma once

#include "checks/change/names/codebase.h"

/* Maps each word to a list of TreeFile, in the order of their paths. */
typedef GTree Mentions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, g_tree_unref)

Mentions *mentions_new(void);
void mentions_want(Mentions *mentions, const char *word);
/* Reads the files that `is_worth` picks, on all cores; none if no word is wanted. */
void mentions_find(Mentions *mentions, Codebase *codebase,
                   bool (*is_worth)(const TreeFile *file, const void *data), const void *data);
const GPtrArray *mentions_of(Mentions *mentions, const char *word);
