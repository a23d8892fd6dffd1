/* Whether a text is well formed. Each function fails with GATE_ERROR_INPUT and a message that
 * starts with "path:line:" if it is not, and with another error if it cannot tell. */
#pragma once

#include "checks/syntax/parser.h"

typedef bool FormatTest(const Blob *text, GError **error);

FormatTest format_json, format_commented_json, format_yaml, format_toml, format_xml,
    format_notebook, format_terraform;
/* That no merge conflict is left in it. */
FormatTest format_merged;
/* By the grammar of the file's language. */
FormatTest format_grammar;
/* The same for a text that is parsed already, without allowing for the grammar's gaps. */
bool format_syntax(const Syntax *syntax, GError **error);
/* Only that the brackets pair, in a language that writes strings and comments as C does. */
FormatTest format_brackets;
/* Fails only if both of those do. */
FormatTest format_grammar_or_brackets;
