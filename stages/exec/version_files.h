/* Build tools write the project's version into an ignored file beside its code, which imports it.
 */
#pragma once

#include "gate/git/checkout.h"
#include "stages/engine/run.h"

/* The paths of those in the user's checkout. They last as long as the run. */
const GPtrArray *version_files_find(Run *run, const Checkout *head);
