/* The differences that a search has seen, grouped by the changed lines that they run through. */
#pragma once

#include "checks/tests/behavior/search/confirm.h"

typedef struct Causes Causes;

Causes *causes_new(Search *search);
void causes_free(Causes *causes);

/* A changed test makes this call, and so asks for its difference. */
void causes_pin(Causes *causes, const Experiment *experiment);
/* Whether it runs through no changed line or branch that the pinned calls do not, and through any
 * new branch that all of them do. */
bool causes_is_intended(const Causes *causes, const Experiment *experiment);
void causes_add(Causes *causes, const Experiment *experiment);
bool causes_are_known(const Causes *causes);
/* One takes long to confirm. */
bool causes_have_hang(const Causes *causes);

/* Shrinks the most telling ones, and gives those Difference that then hold in fresh processes. The
 * caller frees the array. `restart_ms` is how long it takes to get such processes. */
GPtrArray *causes_settle(Causes *causes, gint64 restart_ms);
