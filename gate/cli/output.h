#pragma once

#include "gate/cli/options.h"
#include "gate/render/markdown.h"

/* The caller frees it. `markdown` may be NULL. */
char *output_render(const Report *report, OutputFormat format, const MarkdownOptions *markdown);
/* Prints the report on standard output. */
bool output_report(const Report *report, OutputFormat format, const MarkdownOptions *markdown,
                   GError **error);
/* Prints text of ours, and fails if standard output does not take it. */
bool output_text(const char *text, GError **error);
