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
/* The command's own arguments, without those that `drops` picks; that may be NULL. */
void script_add_arguments(GString *script, const Invocation *invocation, ArgumentTest *drops);
