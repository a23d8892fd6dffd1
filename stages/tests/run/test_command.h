/* The command that runs some of a suite's tests, and the reading of what it left. */
#pragma once

#include "stages/tests/run/suite.h"

/* A Command with what it points to. */
typedef struct {
    Command command;
    const Invocation *invocation;
    Selection *selection; /* borrowed */
    char *label, *inputs;
    GString *script;
    GStrv collect;
} TestCommand;

void test_command_clear(TestCommand *prepared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestCommand, test_command_clear)

/* `selection` goes by the names that the scenario's tree has. Borrows all that it is given. */
bool test_command_prepare(TestCommand *prepared, const Suite *suite, const Scenario *scenario,
                          const Invocation *invocation, Selection *selection, GError **error);
/* Adds a file to $GATE_IN. */
bool test_command_add_input(const TestCommand *prepared, const char *name, const char *text,
                            GError **error);

/* The facts of check_test_results, which the caller owns. */
json_t *test_command_read(const TestCommand *prepared, const Suite *suite,
                          const CommandResult *result, bool is_partial, GError **error);

/* What a check needs to find a command's files: `folder`, `workspace`, `dir` and `commit`. The
 * caller owns it. */
json_t *test_command_describe_output(const Suite *suite, const CommandResult *result,
                                     const ObjectId *commit);
