/* What any linter reports, so that comparing and judging know no tools. */
#pragma once

#include "gate/base/text.h"
#include "gate/core/vocabulary.h"

#define LINT_ERROR SEVERITY_HIGH
#define LINT_WARNING SEVERITY_MEDIUM
#define LINT_REMARK SEVERITY_LOW

/* What a tool counts its columns and offsets in. */
typedef enum { UNIT_BYTE, UNIT_UTF16, UNIT_CHARACTER, UNIT_COUNT } TextUnit;

/* Both count from 1. With line 0, `column` counts from the start of the file. */
typedef struct {
    gint64 line, column;
} TextPosition;
enum { COLUMN_AT_END = -1 }; /* before the line's ending */

/* Of an offset from 0. */
TextPosition text_position_at(gint64 offset);

/* One part of a fix: `text` takes the place of what is from `start` to before `end`. */
typedef struct {
    TextUnit unit;
    TextPosition start, end;
    char *text;
} Replacement;

typedef struct {
    char *path;            /* as the tool wrote it, until it is resolved; may be NULL */
    unsigned line, column; /* 0 if not given */
    Severity severity;
    char *code; /* the tool's own rule, or "" */
    char *message;
    bool doubtful;    /* a dependency that is not installed would cause it too */
    bool fatal;       /* it keeps the tool from checking the rest */
    bool unformatted; /* it only says that the file is not formatted */
    GArray *fix;      /* Replacement: the tool's own safe fix, all in this file; or NULL */
} Diagnostic;

/* A GPtrArray that owns its diagnostics. */
typedef GPtrArray DiagnosticList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagnosticList, g_ptr_array_unref)
DiagnosticList *diagnostic_list_new(void);

/* Appends a diagnostic with the first line of `message`. Either text may be NULL. */
Diagnostic *diagnostic_add(DiagnosticList *list, Severity severity, const char *code,
                           const char *message);
void diagnostic_place(Diagnostic *diagnostic, const char *path, gint64 line, gint64 column);

/* Adds a part to its fix. A NULL `text` deletes. */
void diagnostic_replace(Diagnostic *diagnostic, TextUnit unit, TextPosition start, TextPosition end,
                        const char *text);

/* Of a level such as "warning" or "info". One that is not known is an error. */
Severity diagnostic_severity(const char *level);

/* "code: message", or the message alone. The caller frees it. */
char *diagnostic_describe(const Diagnostic *diagnostic);
/* The message without its numbers, which are lines and lengths that shift. The caller frees it. */
char *diagnostic_stable_message(const Diagnostic *diagnostic);

typedef struct {
    /* Lines among other output, on either stream, rather than one document. Only a line that
     * names a file of the tree counts. */
    bool is_lines;
    bool (*parse)(const Blob *output, DiagnosticList *found, GError **error);
} DiagnosticFormat;

extern const DiagnosticFormat diagnostics_sarif, diagnostics_gnu, diagnostics_tsc,
    diagnostics_eslint, diagnostics_bandit, diagnostics_cargo, diagnostics_github,
    diagnostics_listing, diagnostics_pyright, diagnostics_rubocop, diagnostics_phpstan,
    diagnostics_hadolint, diagnostics_ruff_fixes, diagnostics_shellcheck_fixes;
