/* Runs each suite whole, as gate drives it and as it is written, for `gate doctor --run`. */
#pragma once

#include "stages/tests/run/suite.h"

typedef struct {
    const Suite *suite;
    const TestRun *driven;
    const CommandResult *bare;
    const json_t *bare_facts; /* of check_bare_log */
} TestTrial;

bool tests_try(Run *run, void (*visit)(const TestTrial *trial, void *data), void *data,
               GError **error);
