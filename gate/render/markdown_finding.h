/* One finding in the comment. Private to the Markdown renderer. */
#pragma once

#include "gate/render/markdown.h"

/* A numbered item that says where, what and what to do. */
void markdown_append_item(GString *out, const Report *report, const Finding *finding, size_t number,
                          const MarkdownOptions *options);
/* A bullet of one line. */
void markdown_append_note(GString *out, const Report *report, const Finding *finding,
                          const MarkdownOptions *options);

/* The "(URL)" part of a link. */
void markdown_append_target(GString *out, const char *url);
