/* Turns what a command attempted on the head, and not on the base, into findings. */
#pragma once

#include "gate/core/conduct.h"
#include "gate/core/finding.h"

enum { CONDUCT_FINDINGS_PER_RULE = 10 };

/* `raised` is a string map that remembers what earlier comparisons have reported. */
bool conduct_needs_comparing(const Conduct *head, GTree *raised);

/* `actor` names the command in messages. `base` may be NULL. */
void conduct_compare(const Conduct *head, const Conduct *base, const char *actor, GTree *raised,
                     FindingList *findings);

/* "tried to connect to `host:443`". The caller frees it. */
char *conduct_describe(const Attempt *attempt);
