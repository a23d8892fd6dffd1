/* `test/unread`: what looks like a test, and is in no outline. */
#pragma once

#include "checks/syntax/outline.h"
#include "gate/core/finding.h"

/* One side of a changed file. */
typedef struct {
    const char *path;
    const char *text; /* NULL if it is absent or too large */
    const Outline *outline;
    bool is_too_large;
} Version;

/* A test file changes sides whole, so what is unread there is a note. In a source file, only the
 * tests that are read change sides, and the others could be weakened unseen. */
void unread_tests_report(const Version *before, const Version *after, bool is_test_file,
                         FindingList *findings);
