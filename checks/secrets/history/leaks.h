/* Each distinct value that a change holds, with every place that it has been. */
#pragma once

#include "checks/secrets/engine/occurrences.h"
#include "gate/core/object_id.h"

typedef struct {
    char *path;      /* NULL for a commit's message */
    ObjectId commit; /* the one that added it; none in a snapshot */
    const Occurrence *occurrence;
    const char *suppression; /* the comment that covered it when it was last seen */
    bool at_head;
} LeakPlace;

typedef struct {
    ObjectId commit; /* the first to have it anywhere */
    GTree *places;   /* LeakPlace, by path; "" for messages */
    bool at_head;
    bool reportable_at_head; /* as more than a note */
} Leak;

/* A GTree from each value to its Leak. It borrows the occurrences. */
typedef GTree Leaks;
Leaks *leaks_new(void);

/* Call it for each commit, parents first. `path` is NULL for a message. */
void leaks_note_added(Leaks *leaks, const Occurrences *occurrences, const char *path,
                      const ObjectId *commit);
/* Then call it for the head's files. */
void leaks_note_at_head(Leaks *leaks, const Occurrences *occurrences, const char *path);
/* Drops the values that were there before the change. */
void leaks_forget(Leaks *leaks, const Occurrences *occurrences);
