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
        .remedy =                                                                                  \
            "The finding has the tool's own words, and the command that shows them again. "        \
            "With `--out`, `git apply fixes.patch` makes any safe fix that the tool offers.",      \
        .remedy_is_general = true, .one = "lint finding", .many = "lint findings",                 \
    }

#define FORMAT_RULE(tool)                                                                          \
    {                                                                                              \
        .id = "lint/" tool, .title = "Changed lines that " tool " would reformat",                 \
        .actions = BY_SEVERITY(ACTION_BLOCK, ACTION_BLOCK, ACTION_NOTE, ACTION_NOTE, ACTION_NOTE), \
        .explanation = "With the project's own settings, " tool " rewrites lines that the change " \
                       "adds or edits. The severity is high, or medium where the project may "     \
                       "not format that file.",                                                    \
        .remedy =                                                                                  \
            "Run the command that the finding gives or, with `--out`, `git apply fixes.patch`.",   \
        .remedy_is_general = true, .one = "unformatted file", .many = "unformatted files",         \
    }
