/* Untrusted text stays text. Each function appends to `out`. */
#pragma once

#include <glib.h>

/* One line of prose in which `backticks` mark code. Whatever Markdown or a forge could make
 * something of (a mention, link, image, tag, reference or quick action) goes into a code span. */
void markdown_append_prose(GString *out, const char *text);
/* The same inside a table cell. */
void markdown_append_cell(GString *out, const char *text);
void markdown_append_code(GString *out, const char *text);
void markdown_append_cell_code(GString *out, const char *text);
/* A fenced block, each line after `indent`. */
void markdown_append_block(GString *out, const char *text, const char *language,
                           const char *indent);

/* One line for a terminal or a CI log: no control character, escape or workflow command. */
void terminal_append_text(GString *out, const char *text);
/* Each line of `text` in that way, after `indent` and with its newline. */
void terminal_append_lines(GString *out, const char *text, const char *indent);
/* Prints "gate: MESSAGE" on standard error, made safe in that way, line by line. */
void terminal_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
