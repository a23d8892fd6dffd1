#include "checks/lint/formats/diagnostic.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    const DiagnosticFormat *formats[] = {&diagnostics_sarif,      &diagnostics_gnu,
                                         &diagnostics_tsc,        &diagnostics_eslint,
                                         &diagnostics_bandit,     &diagnostics_cargo,
                                         &diagnostics_github,     &diagnostics_listing,
                                         &diagnostics_pyright,    &diagnostics_rubocop,
                                         &diagnostics_phpstan,    &diagnostics_hadolint,
                                         &diagnostics_ruff_fixes, &diagnostics_shellcheck_fixes};
    g_autoptr(DiagnosticList) found = diagnostic_list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        formats[i]->parse(input, found, NULL);
    FOR_EACH(const Diagnostic, diagnostic, found) {
        g_autofree char *stable_message = diagnostic_stable_message(diagnostic);
        g_assert(g_utf8_validate(stable_message, -1, NULL) && strchr(stable_message, '\n') == NULL);
    }
}
