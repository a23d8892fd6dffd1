/* Tries the seeds, and then variations of those that reach a subject. */
#pragma once

#include "checks/tests/behavior/search/causes.h"

typedef struct Explorer Explorer;

Explorer *explorer_new(Search *search, Causes *causes);
void explorer_free(Explorer *explorer);

/* A list of Seed. Nothing is started after `deadline`. False if not all were tried. */
bool explorer_sow(Explorer *explorer, const GPtrArray *seeds, gint64 deadline);
/* `kept` has the `inputs` of an earlier finding, and `is_crash`. True if none shows it any longer.
 * Adds to `kept_tried` and `kept_differing` in `counts`. */
bool explorer_retry(Explorer *explorer, const json_t *kept, json_t *counts);
void explorer_vary(Explorer *explorer, size_t count, gint64 deadline);
