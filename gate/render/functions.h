/* How the comment and the terminal tell of the report's `functions`. */
#pragma once

#include "gate/core/finding.h"
#include "gate/core/function_account.h"

/* These are plain texts, as in wording.h. */
char *functions_describe_strength(const FunctionAccounts *accounts);
char *functions_describe_agreement(const FunctionAccounts *accounts, const char *base_name);
/* NULL unless there are more such functions than findings. */
char *functions_describe_differing(const FunctionAccounts *accounts, const FindingList *findings);
char *functions_describe_uncompared(const FunctionAccounts *accounts);
char *functions_describe_unmeasured(const FunctionAccounts *accounts);
char *functions_describe_untried(const FunctionAccounts *accounts);

/* Whether the tests leave some function's lines or mutants unnoticed. */
bool functions_have_weak_spot(const FunctionAccounts *accounts);
/* As Markdown, the weakest first. Appends nothing if nothing was measured. */
void functions_append_table(GString *out, const FunctionAccounts *accounts);
