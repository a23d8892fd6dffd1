/* `test/removed`: tests that ran on the base and do not run here. */
#pragma once

#include "stages/tests/run/suite.h"

typedef struct {
    GPtrArray *suspects; /* TestCase that may have run on the base, and do not run here */
    GTree *failures; /* for the id of each, how its old version fails on the new code, or NULL */
} RemovedTests;

/* `old` has the base's tests, and `base` is the whole base. Either may be NULL. */
RemovedTests removed_tests_suspect(const Suite *suite, const TestRun *old, const TestRun *base);
void removed_tests_clear(RemovedTests *removed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RemovedTests, removed_tests_clear)

/* Reports the suspects that do run on the base. Without `base`, it runs just those there. */
bool removed_tests_report(Suite *suite, const RemovedTests *removed, const TestRun *base,
                          GError **error);
