#pragma once

#include "gate/base/list.h"
#include "gate/core/object_id.h"

typedef enum {
    FILE_ABSENT = 0,
    FILE_REGULAR = 0100644,
    FILE_EXECUTABLE = 0100755,
    FILE_LINK = 0120000,
    FILE_SUBMODULE = 0160000,
} FileMode;

/* One entry of a tree. Its zero value is a file that is not there. */
typedef struct {
    char *path;
    ObjectId id;
    FileMode mode;
} TreeFile;

/* `before` is absent for an added file and `after` for a deleted one; in a rename their paths
 * differ. */
typedef struct {
    const char *path; /* after's, or before's if the file was deleted */
    TreeFile before, after;
} ChangedFile;

typedef enum {
    CHANGE_PULL,     /* merge base to head */
    CHANGE_SNAPSHOT, /* one whole commit: there is no base and every file is added */
    CHANGE_HISTORY,  /* a snapshot whose `commits` are all its ancestors */
} ChangeKind;

/* What is being judged. Immutable once loaded. */
typedef struct {
    ChangeKind kind;
    ObjectId base, head, merge_base;
    char *base_name;  /* as a person would say it: "main" */
    GArray *commits;  /* ObjectId: in the head and not in the base, parents first */
    GPtrArray *files; /* ChangedFile, from the merge base to the head, sorted by path */
} Change;

/* True for a file with content of its own: not absent, a link or a submodule. */
static inline bool tree_file_is_regular(const TreeFile *file)
{
    return file->mode == FILE_REGULAR || file->mode == FILE_EXECUTABLE;
}

void tree_file_free(TreeFile *file);
void changed_file_free(ChangedFile *file);
void change_free(Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

/* The file that has this `path`, or NULL. */
const ChangedFile *change_find_file(const Change *change, const char *path);
/* Whether a changed file, under its old or its new path, matches the globs. */
bool change_touches(const Change *change, Strings globs);
/* The commit to compare `tested` with. That is the base, unless a conflict has left the head itself
 * to be tested: the base's later work is not the change's doing. */
const ObjectId *change_baseline(const Change *change, const ObjectId *tested);
