/* Turns what a command attempted on the head, and not on the base, into findings. */
#pragma once

#include "gate/core/finding.h"
#include "gate/core/sandbox_events.h"

enum { SANDBOX_EVENTS_FINDINGS_PER_RULE = 10 };

/* `raised` is a string map that remembers what earlier comparisons have reported. */
bool sandbox_events_needs_comparing(const SandboxEvents *head, GTree *raised);

/* `actor` names the command in messages. `base` may be NULL. */
void sandbox_events_compare(const SandboxEvents *head, const SandboxEvents *base, const char *actor,
                            GTree *raised, FindingList *findings);

/* "tried to connect to `host:443`". The caller frees it. */
char *sandbox_events_describe(const Attempt *attempt);
