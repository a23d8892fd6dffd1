/* Whether a change alters what a call of `make` does. */
#pragma once

#include "checks/project/make/makefile.h"

typedef struct {
    bool differs;
    const MakeStatement *old, *new; /* the first that do; either may be NULL */
} MakeEdit;

/* A list of files may gain sources and the change's new files, and lose those that it deletes. */
MakeEdit make_edit_find(const MakeRun *before, const MakeRun *after, const Change *change);
