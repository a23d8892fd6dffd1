/* For writing shell commands in which a test's name stays a name. */
#pragma once

#include "checks/tests/runners/runner.h"

/* Each appends a space, then: one word, quoted if need be. */
void script_add_word(GString *script, const char *word);
void script_add_words(GString *script, Strings words);
/* A path that cannot be taken for an option. */
void script_add_path(GString *script, const char *path);
/* A regular expression for any of `choices`, between `prefix` and `suffix`. */
void script_add_choice(GString *script, const char *prefix, Strings choices, const char *suffix);

/* Says whether the argument at `index` is one of a kind. */
typedef bool ArgumentTest(Strings arguments, size_t index);
/* Whether it is neither an option nor the value of one that `takes_value` matches. */
bool argument_is_operand(Strings arguments, size_t index, const GRegex *takes_value);
/* Whether it is one of these options, which take a value, or the value of one. */
bool argument_is_valued(Strings arguments, size_t index, Strings options);
bool arguments_have(Strings arguments, ArgumentTest *picks);
bool arguments_match(Strings arguments, const GRegex *pattern);

/* Appends the command up to its arguments, with `value` put at the start of a variable that the
 * command may set too. `separator` parts it from the rest. */
void script_add_program(GString *script, const char *program, const char *variable,
                        const char *value, char separator);

/* The command's own arguments, without those that `drops` picks; that may be NULL. */
void script_add_arguments(GString *script, const Invocation *invocation, ArgumentTest *drops);
