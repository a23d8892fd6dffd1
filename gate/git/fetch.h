/* Brings into a view what the clone that it borrows from lacks. The clone is never written to. */
#pragma once

#include "gate/git/remote.h"

/* One side of a change. */
typedef struct {
    const char *ref; /* where the server may keep it, or NULL */
    ObjectId commit; /* if none, the fetch sets it to where `ref` points */
} FetchTarget;

/* The URL of the clone's `origin`, or NULL. The caller frees it. */
char *fetch_origin_url(const View *view);

bool fetch_is_shallow(const View *view);
/* Whether the clone was made with --filter, and so may lack the content of files. */
bool fetch_is_partial(const View *view);
bool fetch_has_commit(View *view, const ObjectId *commit);
/* The parent that a commit names at `index`, from 0, whether the view has it or not. */
bool fetch_find_parent(View *view, const ObjectId *id, unsigned index, ObjectId *parent);

/* Fetches the commits with `depth` generations of their history. It fails only if the server does;
 * look up what you asked for. */
bool fetch_commits(View *view, const Remote *remote, FetchTarget *wanted, size_t count, int depth,
                   GError **error);

/* Makes an empty view a copy of the remote: its branches, its tags and its HEAD. */
bool fetch_everything(View *view, const Remote *remote, GError **error);
