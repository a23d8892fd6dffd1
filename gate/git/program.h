/* Git itself, for the little that libgit2 cannot do. */
#pragma once

#include "gate/git/view.h"

/* Runs `git` on the view, with nobody's settings and none of the variables that a hook inherits.
 * `index` names an index file and `input` is a text; either may be NULL. Thread-safe. */
bool program_run_git(const View *view, Strings arguments, const char *index, const char *input,
                     GError **error);
