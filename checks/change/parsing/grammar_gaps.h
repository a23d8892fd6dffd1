/* The grammars refuse some valid code, so an error of theirs needs a second opinion. */
#pragma once

#include "gate/base/text.h"

/* The text without the valid forms that its grammar is known to lack. The caller frees it. */
char *grammar_gaps_fill(const Blob *text);

/* Whether a shell script's quotes and blocks all end. That grammar has too many gaps to list. */
bool grammar_gaps_shell_is_balanced(const Blob *text);
