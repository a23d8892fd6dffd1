/* The comment's lists of findings, within a height and a size. Private to the Markdown renderer. */
#pragma once

#include "gate/core/finding_group.h"
#include "gate/render/markdown.h"

typedef struct {
    const Report *report;
    const MarkdownOptions *options;
    const FindingGroups *groups;
    size_t room; /* bytes that findings may still take */
} MarkdownPage;

/* The height below which items that ought to show would have to fold away. */
size_t markdown_items_height(const MarkdownPage *page);
/* What holds the change. The first item shows even if it is taller than `height`. */
void markdown_append_items(GString *out, MarkdownPage *page, size_t height);

/* What a person has lifted, of which the first few show. */
void markdown_append_lifted(GString *out, MarkdownPage *page);
/* The other notes, for the caller to fold away. */
void markdown_append_notes(GString *out, MarkdownPage *page);
