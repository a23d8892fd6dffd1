/* Which functions and statements a change really brings: those that are only moved, renamed,
 * commented or laid out anew do not count. */
#pragma once

#include "checks/check.h"
#include "checks/tests/logic/source.h"
#include "gate/git/hunks.h"

typedef struct {
    const ChangedFile *file;
    LogicSource *before, *after; /* NULL for a side that lacks the file */
    size_t mark_size;            /* of the byte order mark that `after` leaves out */
    Hunks *hunks;                /* between the two */
    Hunks *to_head;              /* from the tested commit, which `after` is of, to the head */
    char *obstacle;              /* why it was not read, or NULL */
} SourceChange;

typedef struct {
    GPtrArray *files; /* SourceChange */
    bool changes_behavior;
    bool is_only_in_functions; /* nothing but its changed functions can make a test pass */
} LogicChange;

/* `paths` are the changed files that a suite checks, but for its tests. Never fails. */
LogicChange *logic_change_read(const CheckInput *input, const ObjectId *tested, Strings paths);
void logic_change_free(LogicChange *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogicChange, logic_change_free)

/* A file of a commit, without the `mark_size` bytes of its byte order mark. */
LogicSource *logic_source_load(View *view, const ObjectId *commit, const char *path,
                               size_t *mark_size, GError **error);

/* Whether tests are expected to run a file, which is named from their folder. */
bool logic_is_for_tests(const char *path);

/* A set of the head's lines: those in functions that bring no new logic. The caller frees it. */
GHashTable *source_change_idle_lines(const SourceChange *change);

/* The head's number for a line of `after`. */
unsigned source_change_line(const SourceChange *change, unsigned line);
