#include "checks/lint/results/classify.h"

#include "gate/base/regex.h"

/* The diagnostics that match, borrowed. */
static GPtrArray *select_kind(const DiagnosticList *diagnostics, const char *pattern)
{
    GPtrArray *selected = g_ptr_array_new();
    FOR_EACH(Diagnostic, diagnostic, pattern != NULL ? diagnostics : NULL) {
        g_autofree char *description = diagnostic_describe(diagnostic);
        if (pattern_finds(pattern, description))
            g_ptr_array_add(selected, diagnostic);
    }
    return selected;
}

static void mark_doubtful(DiagnosticList *diagnostics, const Linter *linter)
{
    g_autoptr(GTree) lacking = string_map_new(NULL);
    g_autoptr(GPtrArray) unresolved = select_kind(diagnostics, linter->unresolved);
    FOR_EACH(Diagnostic, diagnostic, unresolved) {
        diagnostic->doubtful = true;
        if (diagnostic->path != NULL)
            string_map_put(lacking, diagnostic->path, NULL);
    }
    g_autoptr(GPtrArray) follow_on = select_kind(diagnostics, linter->follow_on);
    FOR_EACH(Diagnostic, diagnostic, follow_on)
        diagnostic->doubtful |=
            diagnostic->path != NULL && string_map_has(lacking, diagnostic->path);
}

void diagnostics_classify(DiagnosticList *diagnostics, const Linter *linter)
{
    g_autoptr(GPtrArray) warnings = select_kind(diagnostics, linter->warnings);
    FOR_EACH(Diagnostic, diagnostic, warnings)
        diagnostic->severity = LINT_WARNING;
    g_autoptr(GPtrArray) fatal = select_kind(diagnostics, linter->fatal);
    FOR_EACH(Diagnostic, diagnostic, fatal)
        diagnostic->fatal = true;
    g_autoptr(GPtrArray) unformatted = select_kind(diagnostics, linter->unformatted);
    FOR_EACH(Diagnostic, diagnostic, unformatted)
        diagnostic->unformatted = true;
    mark_doubtful(diagnostics, linter);
}
