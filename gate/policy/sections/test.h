#pragma once

#include "gate/core/sandbox_settings.h"
#include "gate/policy/sections/schema.h"

typedef enum { TEST_FORMAT_AUTO, TEST_FORMAT_JUNIT, TEST_FORMAT_TAP, TEST_FORMAT_EXIT } TestFormat;

typedef struct {
    const char *name; /* NULL: taken from the command */
    const char *run;
    TestFormat format;
    const char *report; /* a glob of the files that it writes, where it takes no {report} */
    Strings files, support, when;
    const char *dir;
    GPtrArray *first; /* Hint: a source glob, and the test files to run first */
    const char *coverage;
    guint64 retries;
    guint64 timeout_ms; /* 0: the sandbox's */
    SandboxSettings sandbox;
} TestSuite;

extern const Section test_section;

/* Whether the policy says where the command writes its report. */
bool test_suite_has_report(const TestSuite *suite);

/* A suite with this command and every other setting at its default. */
TestSuite test_suite_default(const char *run, const char *dir, const SandboxSettings *sandbox);

/* How far gate goes to see whether the tests hold a change. */
typedef struct {
    bool coverage;
    guint64 mutants, time_ms;
} StrengthSettings;

extern const Section strength_section;

/* How far gate goes to find an input on which the head and the base differ. */
typedef struct {
    guint64 inputs, time_ms;
} BehaviorSettings;

extern const Section behavior_section;
