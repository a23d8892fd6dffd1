#include "stages/tests/analyses/inconclusive.h"

#include "stages/tests/analyses/findings.h"

#define INSTALL "Install it before gate runs, or with `setup` in `.gate.yml`."
#define SANDBOX                                                                                    \
    "Give the tests what they need with `sandbox.ports`, `sandbox.network` or `sandbox.read` in "  \
    "`.gate.yml`."
#define COMMAND                                                                                    \
    "Make the tests pass on the base, or name commands that work under `test` and `setup` in "     \
    "`.gate.yml`; `gate doctor --run` tries them."
#define SETUP "Add `setup` to `.gate.yml`, so that each side runs with its own dependencies."

static const struct {
    enum { PER_SUITE, PER_MISSING, PER_TEST } scope;
    const char *remedy; /* NULL for that of the sandbox's denial */
    const char *message;
    const char *summary; /* for several tests */
} doubts[] = {
    [DOUBT_NEW_NEEDS_SANDBOX] = {PER_TEST, SANDBOX,
                                 "{test} is new, and needs something that the sandbox denies",
                                 "new tests need something that the sandbox denies"},
    [DOUBT_NEW_NEEDS_TOOL] = {PER_TEST, INSTALL, "{test} is new, and cannot find `{missing}`",
                              "new tests cannot find `{missing}`"},
    [DOUBT_NOT_INSTALLED] = {PER_MISSING, SETUP,
                             "`{suite}` cannot import `{missing}`, and the dependencies have "
                             "changed but were not installed"},
    [DOUBT_INSTALL_FAILED] = {PER_SUITE,
                              "Make the install work first; its own finding has the cause.",
                              "Tests of `{suite}` fail, perhaps only because its packages could "
                              "not be installed"},
    [DOUBT_BOTH_NEED_MODULE] =
        {PER_MISSING, INSTALL,
         "`{suite}` cannot import `{missing}`, on `{base}` too, so this change is not the cause"},
    [DOUBT_BOTH_NEED_TOOL] = {PER_MISSING, INSTALL,
                              "The tests need `{missing}`, which is not installed"},
    [DOUBT_BOTH_NEED_SANDBOX] = {PER_SUITE, SANDBOX,
                                 "Tests of `{suite}` fail, on `{base}` too, as they need something "
                                 "that the sandbox denies"},
    [DOUBT_BASE_DENIED] = {PER_SUITE, NULL,
                           "Tests of `{suite}` fail, on `{base}` too, and the sandbox may be why"},
    [DOUBT_BASE_BORROWED_DEPENDENCIES] =
        {PER_SUITE, SETUP,
         "Tests of `{suite}` fail on `{base}` too, but that ran with this change's dependencies"},
    [DOUBT_BASE_NOT_REACHED] = {PER_TEST, COMMAND,
                                "{test} fails, and on `{base}` it could not be run to compare",
                                "tests fail, and on `{base}` they could not be run to compare"},
    [DOUBT_BOTH_FAIL_AS_A_WHOLE] =
        {PER_TEST, COMMAND, "{test} {fails}, on `{base}` too, so it says nothing about this change",
         "test files or suites fail, on `{base}` too, so they say nothing about this change"},
    [DOUBT_BASE_MOSTLY_FAILS] = {PER_SUITE, COMMAND,
                                 "Most tests of `{suite}` fail on `{base}` too ({count}), so they "
                                 "say little about this change"},
};

/* In one pass, so that a name which looks like a placeholder stays a name. */
static char *describe(const Suite *suite, const Decision *decision, const char *title,
                      const char *template)
{
    g_autofree char *count =
        g_strdup_printf("%zu of %zu", decision->base->results->counts[OUTCOME_FAILED],
                        test_run_count(decision->base));
    Strings names = STRINGS("test", "fails", "suite", "base", "count", "missing");
    const char *values[] = {title,
                            test_failure_verb(decision->test),
                            suite->plan->name,
                            suite_base_name(suite),
                            count,
                            decision->missing};
    g_auto(GStrv) parts = g_strsplit_set(template, "{}", -1);
    for (size_t i = 1; i < g_strv_length(parts); i += 2)
        text_set(&parts[i], values[vocabulary_find(names, parts[i])] ?: "");
    return g_strjoinv("", parts);
}

static bool can_do_without(const Suite *suite, const Decision *decision)
{
    return suite->plan->is_dispensable && test_case_is(decision->on_base, OUTCOME_FAILED) &&
           decision->doubt != DOUBT_BASE_BORROWED_DEPENDENCIES;
}

/* What is missing or denied is one cause, whichever suites and tests it stops. */
static void set_cause(Finding *finding, const Suite *suite, const Decision *decision)
{
    const char *template = doubts[decision->doubt].summary;
    g_autofree char *summary = template != NULL ? describe(suite, decision, "", template) : NULL;
    bool is_one_fault =
        decision->doubt == DOUBT_INSTALL_FAILED || decision->doubt == DOUBT_BASE_NOT_REACHED;
    const char *cause = is_one_fault ? "" : decision->missing ?: finding->cause.key;
    if (cause != NULL)
        finding_set_cause(finding, STRINGS(doubts[decision->doubt].message, cause), summary);
}

void inconclusive_report(Suite *suite, const Decision *decision)
{
    g_autofree char *title = test_title(suite, decision->test);
    const char *subjects[] = {
        [PER_SUITE] = "", [PER_MISSING] = decision->missing, [PER_TEST] = title};
    g_autofree char *cause =
        g_strdup_printf("%d %s", decision->doubt, subjects[doubts[decision->doubt].scope] ?: "");
    if (!string_map_add(suite->causes, cause))
        return;
    bool is_excused = can_do_without(suite, decision);
    suite->is_excused |= is_excused;
    Finding *finding = test_finding_add(suite, is_excused ? "test/unavailable" : RULE_INCOMPLETE,
                                        is_excused ? SEVERITY_LOW : SEVERITY_MEDIUM, decision->test,
                                        NULL, "fails");
    if (finding == NULL)
        return;
    g_free(finding->message);
    finding->message = describe(suite, decision, title, doubts[decision->doubt].message);
    set_cause(finding, suite, decision);
    text_set(&finding->remedy, doubts[decision->doubt].remedy ?: decision->base->command->denial);
}
