#pragma once

#include "gate/core/report.h"

/* The report for a person at a terminal, in the comment's order. The caller frees it. */
char *render_terminal(const Report *report, bool colour);

/* Whether `fd` is a terminal that takes escape sequences, and whether it should get colour. */
bool terminal_is_interactive(int fd);
bool terminal_wants_colour(int fd);
