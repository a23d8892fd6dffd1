/* Finds the project's own code among installed packages, as `pip install .` leaves it. */
#pragma once

#include "gate/git/checkout.h"

typedef struct {
    char *source;  /* a file or folder of the tree */
    char *path;    /* within the folder of packages */
    bool is_built; /* it holds what a compiler made */
} InstalledCopy;

typedef struct {
    View *view;
    const Checkout *head, *base;
    const char *packages; /* the folder of the host to look in */
    GPtrArray *copies;    /* InstalledCopy */
} CopySearch;

GPtrArray *installed_copies_new(void);

/* Each adds to `copies`: those in a `site-packages`, or in a `node_modules` or `vendor`. */
void find_python_copies(const CopySearch *search);
void find_package_copies(const CopySearch *search);

/* Adds the paths of the regular files at or below `source` to a set. */
void list_source_files(const Checkout *tree, const char *source, GTree *files);
