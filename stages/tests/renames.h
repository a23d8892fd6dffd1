/* Tells a test that was renamed, moved or merged from one that is gone. */
#pragma once

#include "stages/tests/scenario.h"

typedef struct Heirs Heirs;

/* The tests that run in `head` and that `earlier` does not have. */
Heirs *heirs_new(const Trial *head, const Trial *earlier);
void heirs_free(Heirs *heirs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heirs, heirs_free)

/* Whether a test of `earlier` that the head lacks lives on under another id. */
bool heirs_claim(Heirs *heirs, const TestCase *gone);

/* The entry in the edits of the test that this one was before a rename or a move, or NULL. */
const json_t *heirs_find_origin(const Suite *suite, const TestCase *test);

/* The failure on the base of a test of `head` that has another id there, or NULL. */
const TestCase *heirs_find_old_failure(const Trial *head, const Trial *base, const TestCase *test);
