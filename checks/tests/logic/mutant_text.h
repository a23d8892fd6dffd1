/* How a mutant reads. The caller frees what these return. */
#pragma once

#include "checks/tests/logic/source.h"

/* `form` with its `@old` filled in, in brackets if the node needs them. */
char *mutant_fill(const LogicSource *source, const char *form, TSNode node);
/* The text of `host`, with `replacement` for a node within it. */
char *mutant_splice(const LogicSource *source, TSNode host, TSNode node, const char *replacement);
/* The node's lines as they are and with the replacement, as a diff. */
char *mutant_diff(const LogicSource *source, TSNode node, const char *replacement);
