/* The changed packages at a glance. */
#pragma once

#include "gate/core/report.h"

/* The table, with its lesser rows folded, and the sentences that go with it. Nothing if no package
 * changed. `size_limit` is the whole comment's, or 0. */
void packages_append_markdown(GString *out, const Report *report, size_t size_limit);
/* The same as lines for a terminal. */
void packages_append_terminal(GString *out, const Report *report);

/* Whether the table says all that this stage's remark does. */
bool packages_replace_remark(const Report *report, const StageResult *stage);
