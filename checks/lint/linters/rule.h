#pragma once

#include "gate/core/rule.h"

/* The rules of all linters differ only in the tool that they name. */
#define LINT_RULE(suffix, tool)                                                                    \
    {                                                                                              \
        .id = "lint/" suffix, .title = "A new finding of " tool,                                   \
        .actions = BY_SEVERITY(ACTION_BLOCK, ACTION_BLOCK, ACTION_NOTE, ACTION_NOTE, ACTION_NOTE), \
        .explanation = "With the project's own settings, " tool " reports this on the head and "   \
                       "not on the base. Its errors have the severity high, its warnings medium "  \
                       "and its remarks low.",                                                     \
        .remedy = "Fix what it reports.", .one = "lint finding", .many = "lint findings",          \
    }

#define FORMAT_RULE(tool)                                                                          \
    {                                                                                              \
        .id = "lint/" tool, .title = "Changed lines that " tool " would reformat",                 \
        .actions = BY_SEVERITY(ACTION_BLOCK, ACTION_BLOCK, ACTION_NOTE, ACTION_NOTE, ACTION_NOTE), \
        .explanation = "With the project's own settings, " tool " rewrites lines that the change " \
                       "adds or edits. The severity is high, or medium where the project may "     \
                       "not format that file.",                                                    \
        .remedy = "Run the formatter.", .one = "unformatted file", .many = "unformatted files",    \
    }
