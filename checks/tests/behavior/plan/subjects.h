/* The functions whose behaviour is in question, and the probes that show how a call runs through
 * them on either side. */
#pragma once

#include "checks/tests/behavior/plan/modules.h"

typedef struct {
    Module *module;
    const Function *function;
} Subject;

/* Those that the change edits or adds, and those that use a variable which it edits. The caller
 * frees the array. */
GPtrArray *subjects_find(Modules *modules);

/* Whether the change edits a variable, which other files may use. */
bool subjects_may_be_elsewhere(Modules *modules);

/* Puts probes into the modules of both sides, and adds `subjects`, `probes`, `risks` and the
 * constants to `search`; see search/search.h. Each of `risks` has a `path` and a `line`. `granted`
 * are the names of the variables that only tests get. */
void subjects_describe(Modules *modules, const GPtrArray *subjects, const json_t *risks,
                       Strings granted, json_t *search);

/* A string map of the words in a part of a module. The caller frees it. */
GTree *module_words(const Module *module, Range range);
/* Whether one of those is a key of `names`. */
bool module_uses_any(const Module *module, Range range, GTree *names);

static inline Range function_range(const Function *function)
{
    return (Range){ts_node_start_byte(function->node), ts_node_end_byte(function->node)};
}
