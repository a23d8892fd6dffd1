/* One group of findings in the comment. Private to the Markdown renderer. */
#pragma once

#include "gate/core/finding_group.h"
#include "gate/render/markdown.h"

typedef struct {
    const Report *report;
    const MarkdownOptions *options;
    const FindingGroup *group;
    size_t member_bytes; /* what the list of its members may take */
} MarkdownItem;

/* How much of an item shows before it is unfolded. */
typedef enum {
    ITEM_BRIEF, /* what and where, and one line of the excerpt */
    ITEM_CUT,   /* all but the end of a long excerpt */
    ITEM_WHOLE,
} ItemForm;

/* A numbered item that says where, what and what to do. */
void markdown_append_item(GString *out, const MarkdownItem *item, size_t number, ItemForm form);
/* A bullet of one line. */
void markdown_append_note(GString *out, const MarkdownItem *item);

/* Prose of at most `limit` bytes and a blank line, or nothing if there is no text. */
void markdown_append_paragraph(GString *out, const char *text, size_t limit);
/* The "(URL)" part of a link. */
void markdown_append_target(GString *out, const char *url);
