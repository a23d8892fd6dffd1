/* Writes commits to folders for commands to run on, as Git would. No filter program or hook has a
 * part in it, and no tree can make it write outside the folder. */
#pragma once

#include "gate/git/conversion.h"

#define CHECKOUT_FILE_LIMIT GIB
#define CHECKOUT_TOTAL_LIMIT (16 * GIB)

typedef struct {
    char *path;
    ObjectId id;
    FileMode mode;
    Conversion conversion;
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

/* `find` fills in `conversions`, which has one for each file of the commit's tree_list, at the
 * places in `wanted`. */
typedef struct {
    bool (*find)(void *data, const View *view, const ObjectId *commit, const GArray *wanted,
                 Conversion *conversions, GError **error);
    void *data;
} ConversionFinder;

/* Submodules come from the user's checkout. Each file that is written is newer than all that was
 * there before, so build tools see that it has changed. */
Checkout *checkout_create(View *view, const ObjectId *commit, const Checkout *parent,
                          ConversionFinder finder, GError **error);
void checkout_free(Checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)

/* Whether the two are written alike. `left` may be NULL. */
bool checkout_files_equal(const CheckoutFile *left, const CheckoutFile *right);

/* Whether there is a file at `path` or below it. */
bool checkout_has(const Checkout *checkout, const char *path);

/* Whether a tree may hold this path: it stays inside, and has no `.git` in it. */
bool checkout_path_is_safe(const char *path);
