/* An experiment as a person reads it. No text is clipped or scrubbed yet. */
#pragma once

#include "checks/tests/behavior/search/search.h"
#include "checks/tests/runners/runner.h"

/* How a suite's tests read. */
typedef struct {
    const DriverHost *host;
    const char *path; /* of one of its files */
    bool imports;     /* that has `import` statements */
} TestStyle;

/* The lines that make the call. The caller frees it. */
char *witness_write_call(const Search *search, const Experiment *experiment);

/* Adds `message`; `call`; what the `base` and the `head` give; and if it can be written, a `test`
 * that passes on the base. It reads the function's `name`. */
void witness_describe(const Search *search, const Experiment *experiment, const TestStyle *style,
                      const char *base_name, json_t *difference);
