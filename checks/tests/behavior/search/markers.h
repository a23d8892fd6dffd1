/* Reproduces risky findings: with a harmless marker, which shows only if an argument is run as code
 * or leaves its folder. */
#pragma once

#include "checks/tests/behavior/search/search.h"

/* The Experiment that shows the marker at the line of `risk`, or NULL. `seeds` are Seed. Sets `how`
 * to what happened, which is not to be freed. */
Experiment *markers_reproduce(const Search *search, const json_t *risk, const GPtrArray *seeds,
                              const char **how);
