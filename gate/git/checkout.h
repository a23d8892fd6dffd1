/* Writes commits to folders for commands to run on. No filter, hook or attribute has a part in it,
 * and no tree can make it write outside the folder. */
#pragma once

#include "gate/git/view.h"

#define CHECKOUT_FILE_LIMIT GIB
#define CHECKOUT_TOTAL_LIMIT (16 * GIB)

typedef struct {
    char *path;
    ObjectId id;
    FileMode mode;
    bool in_submodule;
    bool is_lfs_pointer;
    size_t size;
    gint64 written_ns;
} CheckoutFile;

typedef struct Checkout {
    ObjectId commit;
    /* If set, `folder` holds only what differs from that one, and is to be laid over it. */
    const struct Checkout *parent;
    char *folder;       /* with a `.git` that lacks only the objects */
    GPtrArray *removed; /* paths of the parent that are gone */
    GPtrArray *written; /* paths of the files in `folder` */
    GTree *files;       /* path to CheckoutFile: the whole commit, submodules included */
    GPtrArray *missing_submodules;
    GPtrArray *substituted_submodules; /* at the user's commit, for lack of their own */
} Checkout;

/* Submodules come from the user's checkout. Each file that is written is newer than all that was
 * there before, so build tools see that it has changed. */
Checkout *checkout_create(View *view, const ObjectId *commit, const Checkout *parent,
                          GError **error);
void checkout_free(Checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)

/* Whether there is a file at `path` or below it. */
bool checkout_has(const Checkout *checkout, const char *path);

/* Whether a tree may hold this path: it stays inside, and has no `.git` in it. */
bool checkout_path_is_safe(const char *path);
