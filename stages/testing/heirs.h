/* Tells a test that was renamed, moved or merged from one that is gone. */
#pragma once

#include "stages/testing/trial.h"

typedef struct Heirs Heirs;

/* The tests that run in `head` and that `earlier` does not have. */
Heirs *heirs_new(const Trial *head, const Trial *earlier);
void heirs_free(Heirs *heirs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heirs, heirs_free)

/* Whether a test of `earlier` that the head lacks lives on under another id. */
bool heirs_claim(Heirs *heirs, const TestCase *gone);
