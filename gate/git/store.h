#pragma once

#include "gate/git/view.h"

/* Puts a file's content into the view, for commit_with_files to use. */
bool store_text(View *view, const char *text, ObjectId *id, GError **error);
