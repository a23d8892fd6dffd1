/* Edits outside the tests' own files that can make tests disappear without a word. */
#pragma once

#include "gate/git/view.h"

/* Whether a source file now declares fewer tests, or a project has other parts than before. */
bool workspace_may_drop_tests(View *view, const ChangedFile *file, bool is_source);
