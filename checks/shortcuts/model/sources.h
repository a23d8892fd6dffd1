/* The code that a change edits, and its edits to the tests. */
#pragma once

#include "checks/check.h"
#include "checks/shortcuts/model/version.h"

typedef struct {
    const ChangedFile *file;
    Version head, base; /* a side that is absent is empty */
    Hunks *hunks;
    GError *error; /* why it could not be read; it then has no functions */
    bool has_base; /* a test that is renamed into the product brings all of its code there */
} Source;

typedef struct {
    GPtrArray *product, *tests; /* Source; the tests are not parsed */
    GTree *removed;             /* the lines that left the product, without their layout */
} SourceSet;

SourceSet *source_set_load(const CheckInput *input, GError **error);
void source_set_free(SourceSet *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceSet, source_set_free)

/* Whether the change wrote any of these lines of the head, and did not just move it there. */
bool source_set_wrote(const SourceSet *sources, const Source *source, unsigned first,
                      unsigned last);
/* By the policy or by custom, and with the tests' helpers and doubles. */
bool source_is_test(const Policy *policy, const char *path);
