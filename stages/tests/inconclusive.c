#include "stages/tests/inconclusive.h"

#include "stages/tests/findings.h"

#define REMEDY_INSTALL "Install it before gate runs, or with `setup` in `.gate.yml`."
#define REMEDY_SANDBOX                                                                             \
    "Give the tests what they need with `sandbox.ports`, `sandbox.network` or `sandbox.read` in "  \
    "`.gate.yml`."
#define REMEDY_COMMAND                                                                             \
    "Mend `test` or `setup` in `.gate.yml`, or the base, so that the tests can pass."
#define REMEDY_SETUP "Add `setup` to `.gate.yml`, so that each side runs with its own dependencies."

G_GNUC_PRINTF(3, 4)
static void doubt(Inquest *inquest, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    inquest->doubt = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    inquest->blame = BLAME_UNKNOWN;
    inquest->remedy = remedy;
}

static bool borrows_dependencies(const Trial *base)
{
    return base->command != NULL && base->command->borrowed_dependencies;
}

static bool doubt_by_cause(Inquest *inquest, const Suite *suite, const Failure *failure)
{
    const char *base_name = suite->run->change->base_name;
    if (failure->cause == CAUSE_MISSING_MODULE)
        doubt(inquest, REMEDY_INSTALL,
              "`%s` cannot import `%s`, on `%s` too, so this change is not the cause", suite->name,
              failure->subject, base_name);
    else if (failure->cause == CAUSE_MISSING_TOOL)
        doubt(inquest, REMEDY_INSTALL, "The tests need `%s`, which is not installed",
              failure->subject);
    else if (failure->cause == CAUSE_SANDBOX)
        doubt(inquest, REMEDY_SANDBOX,
              "Tests of `%s` fail, on `%s` too, for want of what the sandbox withholds",
              suite->name, base_name);
    return inquest->doubt != NULL;
}

static bool lacks_same_module(const Trial *base, const Failure *failure)
{
    FOR_EACH(const TestCase, test, base->results->cases) {
        if (test->failure != NULL && test->failure->cause == CAUSE_MISSING_MODULE &&
            text_equal(test->failure->subject, failure->subject))
            return true;
    }
    return false;
}

void doubt_change(Inquest *inquest, const Trial *trial)
{
    const Failure *failure = inquest->test->failure;
    g_autofree char *title = wording_title(trial->suite, inquest->test);
    bool is_new = !test_case_is(inquest->on_base, OUTCOME_PASSED);
    if (is_new && failure->cause == CAUSE_SANDBOX)
        doubt(inquest, REMEDY_SANDBOX,
              "%s is new, and fails for want of what the sandbox withholds", title);
    else if (is_new && failure->cause == CAUSE_MISSING_TOOL)
        doubt(inquest, REMEDY_INSTALL, "%s is new, and cannot find `%s`", title, failure->subject);
    else if (is_new && failure->cause == CAUSE_MISSING_MODULE &&
             lacks_same_module(inquest->base, failure))
        doubt_by_cause(inquest, trial->suite, failure);
    else if (failure->cause == CAUSE_MISSING_MODULE && borrows_dependencies(inquest->base))
        doubt(inquest, REMEDY_SETUP,
              "`%s` cannot import `%s`, and the dependencies have changed but were not installed",
              trial->suite->name, failure->subject);
}

void doubt_base(Inquest *inquest, const Trial *trial)
{
    const Suite *suite = trial->suite;
    const char *base_name = suite->run->change->base_name;
    const CommandResult *base = inquest->base->command;
    const TestCase *on_base = inquest->on_base;
    g_autofree char *title = wording_title(suite, inquest->test);
    if (on_base != NULL && inquest->test->failure->cause == on_base->failure->cause &&
        (base == NULL || base->denial == NULL || on_base->failure->cause != CAUSE_SANDBOX) &&
        doubt_by_cause(inquest, suite, on_base->failure))
        return;
    if (base != NULL && base->denial != NULL)
        doubt(inquest, base->denial, "Tests of `%s` fail, on `%s` too, and the sandbox may be why",
              suite->name, base_name);
    else if (borrows_dependencies(inquest->base))
        doubt(inquest, REMEDY_SETUP,
              "Tests of `%s` fail on `%s` too, but that ran with this change's dependencies",
              suite->name, base_name);
    else if (on_base == NULL || (*on_base->name == '\0' && *inquest->test->name != '\0'))
        doubt(inquest, REMEDY_COMMAND, "%s fails, and on `%s` it could not be run to compare",
              title, base_name);
    else if (*on_base->name == '\0')
        doubt(inquest, REMEDY_COMMAND, "%s %s, on `%s` too, so it says nothing about this change",
              title, wording_failure(inquest->test), base_name);
}

void doubt_failing_suite(Inquest *inquest, const Trial *base)
{
    doubt(inquest, REMEDY_COMMAND,
          "Most tests of `%s` fail on `%s` too (%zu of %zu), so they say little about this change",
          base->suite->name, base->suite->run->change->base_name,
          base->results->counts[OUTCOME_FAILED], trial_count_ran(base));
}
