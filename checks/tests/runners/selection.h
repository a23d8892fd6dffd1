/* Which tests to run. It is JSON because gate's reporters read it as it is:
 * {"excludes": false, "units": {"tests/test_a.py": ["test_one"], "tests/test_b.py": []}}
 * A unit without names is meant whole. With "excludes", all but the listed units run.
 *
 * On a tree with probes it has more. "probes": say which test is running. "mutants": only the
 * outcomes matter. "bail": stop at the first failure. "trials": selections, each with the "mutant"
 * to switch on, to run in turn after a `trial` event. The first has none, may take
 * "control_ms", and sets the time limit of the others. "records": note the calls that tests make.
 * "drives": run no test, and start the driver.
 */
#pragma once

#include "gate/base/formats/json.h"

typedef json_t Selection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, json_decref)

Selection *selection_new_empty(void);
/* Everything; units that are then added are left out. */
Selection *selection_new_whole(void);

/* An empty or NULL `name` adds the whole unit. */
void selection_add(Selection *selection, const char *unit, const char *name);

bool selection_excludes(const Selection *selection);
bool selection_is_whole(const Selection *selection);
bool selection_is_empty(const Selection *selection);
bool selection_includes(const Selection *selection, const char *unit);

bool selection_is_traced(const Selection *selection);
/* Whether its tree has probes, be they traced or switches of mutants. */
bool selection_is_instrumented(const Selection *selection);
bool selection_bails(const Selection *selection);
bool selection_has_trials(const Selection *selection);

/* The listed units, and their names. There are no names if any unit is meant whole. The caller
 * frees both lists. */
GStrv selection_units(const Selection *selection);
GStrv selection_names(const Selection *selection);

/* A copy for another tree. `moves` gives a unit's name there, or null if it is not there. */
Selection *selection_translate(const Selection *selection, const json_t *moves);
