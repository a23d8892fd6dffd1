#include "gate/policy/sections/test.h"

#define DEFAULT_RETRIES 2
enum { RETRIES_LIMIT = 10 };

bool test_suite_has_report(const TestSuite *suite)
{
    return suite->report != NULL || strstr(suite->run, "{report}") != NULL;
}

TestSuite test_suite_default(const char *run, const char *dir, const SandboxSettings *sandbox)
{
    return (TestSuite){.run = run, .dir = dir, .retries = DEFAULT_RETRIES, .sandbox = *sandbox};
}

static bool check_suite(const void *value, GError **error)
{
    const TestSuite *suite = value;
    if (suite->format == TEST_FORMAT_JUNIT && !test_suite_has_report(suite))
        return fail(error, GATE_ERROR_INPUT,
                    "`format: junit` needs `{report}` in `run`, or `report` with the files that "
                    "the command writes");
    if (suite->format == TEST_FORMAT_EXIT && test_suite_has_report(suite))
        return fail(error, GATE_ERROR_INPUT,
                    "`format: exit` reads no report; make it `junit` or `tap`");
    return suite->retries <= RETRIES_LIMIT ||
           fail(error, GATE_ERROR_INPUT, "`retries` may be at most %d", RETRIES_LIMIT);
}

#define AT(member) offsetof(TestSuite, member)
static const Field fields[] = {
    {"name", FIELD_TEXT, AT(name), "The suite's name in reports."},
    {"run", FIELD_TEXT, AT(run), "The shell command; `{tests}` and `{report}` are filled in.",
     .required = true},
    {"format", FIELD_CHOICE, AT(format), "How it reports results.", "auto",
     .choices = STRINGS("auto", "junit", "tap", "exit")},
    {"report", FIELD_TEXT, AT(report), "A glob of the report files that the command writes.",
     .check = schema_check_inside},
    {"files", FIELD_TEXTS, AT(files), "Globs of its test files."},
    {"support", FIELD_TEXTS, AT(support), "Globs of helpers and data that belong to the tests."},
    {"dir", FIELD_TEXT, AT(dir), "The folder that it runs in.", ".", .check = schema_check_inside},
    {"when", FIELD_TEXTS, AT(when), "Run it only if a file that matches has changed."},
    {"first", FIELD_HINTS, AT(first), "For a source file, the test files to run first."},
    {"coverage", FIELD_TEXT, AT(coverage), "The coverage file that the command writes.",
     .check = schema_check_inside},
    {"retries", FIELD_COUNT, AT(retries), "How often a failed test is run again.",
     G_STRINGIFY(DEFAULT_RETRIES)},
    {"timeout", FIELD_DURATION, AT(timeout_ms), "Wall time for one run."},
    {"sandbox", FIELD_SANDBOX, AT(sandbox), "Settings for this command alone."},
    {NULL},
};
const Section test_section = {sizeof(TestSuite), fields, "run", check_suite};

static const Field strength_fields[] = {
    {"coverage", FIELD_FLAG, offsetof(StrengthSettings, coverage),
     "Find out which tests run the changed functions. Mutants and `behavior` need it.", "on"},
    {"mutants", FIELD_COUNT, offsetof(StrengthSettings, mutants),
     "The most mutants to try in one suite; 0 for none.", "40"},
    {"time", FIELD_DURATION, offsetof(StrengthSettings, time_ms),
     "The most time to spend on one suite's mutants.", "1m"},
    {NULL},
};
const Section strength_section = {sizeof(StrengthSettings), strength_fields};

static const Field behavior_fields[] = {
    {"inputs", FIELD_COUNT, offsetof(BehaviorSettings, inputs),
     "The most inputs to generate for one suite; 0 for none.", "6000"},
    {"time", FIELD_DURATION, offsetof(BehaviorSettings, time_ms),
     "The most time to spend on them, in all suites together.", "5s"},
    {NULL},
};
const Section behavior_section = {sizeof(BehaviorSettings), behavior_fields};
