/* What a job can tell an Actions runner without a token. Elsewhere these do nothing. */
#pragma once

#include "gate/render/markdown.h"

/* Annotations on standard error, and the job summary. */
void job_output_show(const Report *report, const MarkdownOptions *markdown);

/* An output of the step. `value` is a word of ours. */
void job_output_set(const char *name, const char *value);
