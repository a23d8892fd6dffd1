#pragma once

#include "gate/git/view.h"

typedef struct {
    ObjectId id, tree;
    GArray *parents; /* ObjectId */
    char *message;
    char *author;   /* "Name <address>" */
    GStrv trailers; /* each "Key: value" */
} Commit;

Commit *commit_load(View *view, const ObjectId *id, GError **error);
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)

/* A commit that is `parent` with these TreeFile put in; one whose mode is absent is taken away. */
bool commit_with_files(View *view, const ObjectId *parent, const GPtrArray *files, ObjectId *made,
                       GError **error);

/* `other` merged into `into`. On a conflict `made` is left alone. */
bool commit_merge_pair(View *view, const ObjectId *into, const ObjectId *other, ObjectId *made,
                       bool *conflict, GError **error);

/* What would land: the head merged into the base. On a conflict it is the head itself. */
bool commit_merge(View *view, const Change *change, ObjectId *made, bool *conflict, GError **error);

/* A commit on top of `parent` that holds `tree`. Its id depends on nothing else. */
bool commit_with_tree(View *view, const ObjectId *parent, const ObjectId *tree, ObjectId *made,
                      GError **error);
