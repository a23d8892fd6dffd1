#include "gate/policy/sections/test.h"

#define AT(member) offsetof(TestSuite, member)
static const Field fields[] = {
    {"name", FIELD_TEXT, AT(name), "The suite's name in reports."},
    {"run", FIELD_TEXT, AT(run), "The shell command; `{tests}` and `{report}` are filled in.",
     .required = true},
    {"format", FIELD_CHOICE, AT(format), "How it reports results.", "auto",
     .choices = STRINGS("auto", "junit", "tap", "exit")},
    {"files", FIELD_TEXTS, AT(files), "Globs of its test files."},
    {"support", FIELD_TEXTS, AT(support), "Globs of helpers and data that belong to the tests."},
    {"dir", FIELD_TEXT, AT(dir), "The folder that it runs in.", ".", .check = schema_check_inside},
    {"when", FIELD_TEXTS, AT(when), "Run it only if a file that matches has changed."},
    {"first", FIELD_HINTS, AT(first), "For a source file, the test files to run first."},
    {"coverage", FIELD_TEXT, AT(coverage), "The coverage file that the command writes.",
     .check = schema_check_inside},
    {"retries", FIELD_COUNT, AT(retries), "How often a failed test is run again.", "2"},
    {"timeout", FIELD_DURATION, AT(timeout_ms), "Wall time for one run."},
    {"sandbox", FIELD_SANDBOX, AT(sandbox), "Settings for this command alone."},
    {NULL},
};
const Section test_section = {sizeof(TestSuite), fields, "run"};
