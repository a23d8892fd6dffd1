/* The files that diagnostics point at, as they are before and after the change lands. */
#pragma once

#include "checks/check.h"
#include "gate/git/conversion.h"
#include "gate/git/hunks.h"

#define LINT_SOURCE_LIMIT (32 * MIB)

typedef enum { SOURCE_BEFORE, SOURCE_AFTER, SOURCE_SIDES } SourceSide;

typedef struct Sources Sources;

/* `fixed`, which may be none, is `tested` with some fixes, and then stands for what lands. */
Sources *sources_open(const CheckInput *input, const ObjectId *tested, const ObjectId *fixed,
                      GError **error);
void sources_free(Sources *sources);

/* Where a line of either side is. A file that cannot be loaded counts as wholly rewritten. */
typedef struct {
    const char *path; /* after the change, for either side; "" for no file */
    bool changed;     /* the file is part of the change */
    bool added;       /* and the base does not have it */
    unsigned line;    /* after the change; 0 if the change removes it */
    unsigned hunk;    /* the edit that it is part of, from 1; 0 if it is left alone */
    char *text;       /* without its blanks; "" unless the file is changed. The caller frees it. */
} SourcePlace;
SourcePlace sources_locate(Sources *sources, SourceSide side, const char *path, unsigned line);

/* The changed file that has this path on that side, and its edits; borrowed. NULL if there is none.
 */
const ChangedFile *sources_changed(Sources *sources, SourceSide side, const char *path,
                                   const Hunks **edits);

/* What a checkout does to a changed file before a linter sees it. */
Conversion sources_conversion(Sources *sources, const char *path);

/* A text of the base with the new names of the modules and symbols that the change renames, and the
 * same for the `text` of a line that has been located. The caller frees them. */
char *sources_rename(Sources *sources, const char *text);
char *sources_renamed_line(Sources *sources, const char *path, unsigned line);

/* The line of the head that became this line of the tested commit, or 0. */
unsigned sources_head_line(Sources *sources, const char *path, unsigned line);

/* The differences, or one hunk for all lines if a side is NULL or they cannot be compared. The
 * caller frees them. */
Hunks *hunks_or_rewrite(const Blob *before, const Blob *after);
