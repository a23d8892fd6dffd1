/* The lines that people address to gate:
 *   gate: accept SHA
 *   gate: override FINGERPRINT[,FINGERPRINT...] REASON */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { DIRECTIVE_ACCEPT, DIRECTIVE_OVERRIDE } DirectiveKind;

typedef struct {
    DirectiveKind kind;
    char *subject; /* the commit or the fingerprint, in lower case */
    char *reason;  /* empty if there is none, or only the one to be replaced */
} Directive;

/* A GPtrArray of Directive, which the caller frees. A line that is quoted, in a code block or
 * hidden in an HTML comment is not one. */
GPtrArray *directives_parse(const char *text);

/* Whether someone seems to have meant one, wherever it stands. */
bool directives_mention_override(const char *text);
