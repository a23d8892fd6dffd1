#pragma once

#include "gate/base/text.h"

/* The users and teams that a CODEOWNERS file gives any of `paths`, in the order found, or NULL.
 * Patterns are globs, of which the last that matches in each section decides; or, with `regex`,
 * Gitea's regular expressions, of which each that matches counts. */
GStrv codeowners_find(const Blob *file, bool regex, Strings paths);
