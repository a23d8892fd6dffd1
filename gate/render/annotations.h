#pragma once

#include "gate/core/report.h"

/* The workflow commands that make an Actions runner show the worst findings on their lines. The
 * caller frees the text. */
char *render_annotations(const Report *report);
