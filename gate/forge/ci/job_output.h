/* What a job can tell an Actions runner without a token. Elsewhere these do nothing. */
#pragma once

#include "gate/render/markdown.h"

/* Annotations on standard error, and the job summary. */
void runner_show(const Report *report, const MarkdownOptions *markdown);

/* An output of the step. `value` is a word of ours. */
void runner_set_output(const char *name, const char *value);
