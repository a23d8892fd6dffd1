/* The files of reporters/, which are built into the binary and loaded by the project's runner. */
#pragma once

typedef struct {
    const char *name, *text;
} Reporter;

extern const Reporter reporter_events, reporter_pytest, reporter_unittest, reporter_mocha,
    reporter_node, reporter_jest;
