/* What the user's checkout holds beside the tracked files, and commands need: `sandbox.keep`. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/plan/volume.h"

/* The paths in the checkout at `top` that `patterns` name, or by default the usual folders of
 * installed packages. The caller frees the array. */
GPtrArray *installed_find(const char *top, Strings patterns, const Checkout *head,
                          const Checkout *base);

/* Adds the usual ones of the project in `folder`. */
void installed_find_usual(const char *top, const char *folder, GPtrArray *installed);

/* Lays the checkout under the workspace, with all hidden but those paths. Tracked files stay
 * hidden there too: the checkout has only one side's. `generated` are among `installed`. */
void installed_push(Volume *workspace, const char *top, const GPtrArray *installed,
                    const GPtrArray *generated, const Checkout *head, const Checkout *base);

/* Where installers put programs for a command that runs in `dir`, the nearest first. Folders that
 * the head tracks are left out, or a change could bring its own linter. `head` may be NULL. */
GStrv installed_program_folders(const char *dir, const Checkout *head);

/* Whether the change alters what says which packages are installed, or reaches in among them. */
bool installed_depend_on(const GPtrArray *installed, const Change *change);

/* Where a command in `dir` would find the program: in what the checkout at `top` has installed, or
 * on PATH. NULL if nowhere. `top` and `dir` may be NULL. The caller frees it. */
char *installed_find_program(const char *top, const char *dir, const char *program);
