/* A throw-away commit with code put into some of its files, and commands on it. */
#pragma once

#include "checks/tests/logic/logic_plan.h"
#include "stages/tests/run/test_command.h"

typedef struct {
    ObjectId commit;
    GString *prelude; /* for the shell, before each command */
} Instrumented;

void instrumented_clear(Instrumented *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Instrumented, instrumented_clear)

/* From one side's own commit and a list of ProbedFile. `is_wanted` is as for insertions_apply. It
 * may be made again, with other probes. */
bool instrumented_make(Instrumented *tree, const Suite *suite, Side side, const GPtrArray *files,
                       bool (*is_wanted)(unsigned probe, void *data), void *data, GError **error);

/* What a script on such a tree starts with. */
#define INSTRUMENTED_START ". \"$GATE_IN/prelude\"; "
/* Adds what that needs to $GATE_IN, and with `has_driver` what recorders and drivers do. */
bool instrumented_add_inputs(const Instrumented *tree, const TestCommand *prepared, bool has_driver,
                             GError **error);

/* What a check needs to instrument the suite's source: `commit`, `dir`, `paths` and `out_folder`.
 * The caller owns it. */
json_t *suite_describe_source(const Suite *suite);
