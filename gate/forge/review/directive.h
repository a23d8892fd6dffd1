/* The lines that people address to gate:
 *   gate: accept SHA
 *   gate: override FINGERPRINT REASON */
#pragma once

#include <glib.h>

typedef enum { DIRECTIVE_ACCEPT, DIRECTIVE_OVERRIDE } DirectiveKind;

typedef struct {
    DirectiveKind kind;
    char *subject; /* the commit or the fingerprint, in lower case */
    char *reason;  /* may be empty */
} Directive;

/* A GPtrArray of Directive, which the caller frees. A line that is quoted, in a code block or
 * hidden in an HTML comment is not one. */
GPtrArray *directives_parse(const char *text);
