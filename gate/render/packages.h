/* The changed packages at a glance. */
#pragma once

#include "gate/core/report.h"

/* The table, with its lesser rows folded, and the sentences that go with it. Nothing if no package
 * changed. */
void packages_append_markdown(GString *out, const Report *report);
/* The same as lines for a terminal. */
void packages_append_terminal(GString *out, const Report *report);

/* An advisory's id, as a link to its page if it is a plain one. */
void markdown_append_advisory(GString *out, const char *id);
