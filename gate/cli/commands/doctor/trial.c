/* `gate doctor --run`: setup, the linters and the tests, once each. */
#include "stages/lint/trial.h"
#include "gate/cli/commands/doctor/advice.h"
#include "gate/cli/commands/doctor/doctor.h"
#include "gate/cli/policy_source.h"
#include "gate/policy/writer.h"
#include "stages/engine/stage.h"
#include "stages/exec/setup.h"

/* False if later commands cannot run. */
static bool try_setup(Doctor *doctor, Run *run)
{
    if (run->policy->setup.run == NULL && !stage_setup.has_work(run)) {
        doctor_report(doctor, "setup", "nothing to install", NULL);
        return true;
    }
    g_autoptr(StageResult) result = stage_result_new(STAGE_SETUP);
    g_autoptr(GError) error = NULL;
    bool ran = stage_setup.execute(run, result, &error);
    if (ran && result->remark == NULL && result->findings->len == 0) {
        doctor_report(doctor, "setup", result->reason, NULL);
        return true;
    }
    const CommandResult *command = setup_result(run, SIDE_HEAD, NULL);
    g_autofree char *advice = command != NULL ? advice_for_command(command, "setup") : NULL;
    doctor_report(doctor, "setup", ran ? result->reason : "failed",
                  advice
                      ?: !ran ? error->message
                              : "Name a command that works in " POLICY_PATH ":\n  setup: COMMAND");
    return ran;
}

static void report_linter(const LinterRun *lint, void *doctor)
{
    const LintJob *job = lint->job;
    const Finding *first = NULL;
    FOR_EACH(const Finding, finding, lint->findings) {
        if (first == NULL && text_equal(finding->rule, RULE_INCOMPLETE))
            first = finding;
    }
    g_autofree char *state =
        lint->complete ? g_strdup_printf("%s ran on %u file%s", job->name, job->head_files->len,
                                         plural(job->head_files->len))
                       : g_strdup_printf("%s: %s", job->name,
                                         lint->not_run
                                             ?: first != NULL     ? first->message
                                            : lint->error != NULL ? lint->error->message
                                                                  : "it gave no result");
    g_autofree char *remedy = g_strjoin(
        "\n", "Have a step before gate, or `setup` in " POLICY_PATH ", install what it needs.",
        first != NULL ? first->excerpt : NULL, NULL);
    doctor_report(doctor, "lint", state, lint->complete ? NULL : remedy);
}

static char *describe_counts(const TestTrial *trial)
{
    const size_t *counts = trial->driven->results->counts;
    GString *state = g_string_new(trial->suite->plan->name);
    if (runner_names_tests(trial->suite->plan->head->runner))
        g_string_append_printf(state, ": %zu passed, %zu failed, %zu skipped",
                               counts[OUTCOME_PASSED], counts[OUTCOME_FAILED],
                               counts[OUTCOME_SKIPPED]);
    else
        g_string_append_printf(state, ": %s, and names no tests",
                               counts[OUTCOME_FAILED] > 0 ? "fails" : "passes");
    g_string_append_printf(state, "; the bare `%s` ", trial->suite->settings.run);
    if (json_object_get(trial->bare_facts, "count") != NULL)
        g_string_append_printf(state, "counts %" JSON_INTEGER_FORMAT,
                               json_get_int(trial->bare_facts, "count"));
    else
        g_string_append(state, "prints no count");
    if (trial->bare->exit_status != 0)
        g_string_append_printf(state, " and exits with %d", trial->bare->exit_status);
    return g_string_free(state, FALSE);
}

static char *advise_bare_command(const TestTrial *trial)
{
    GString *advice =
        g_string_new("The bare command runs what gate's does not. To have gate run it "
                     "unchanged, add this to " POLICY_PATH ":\n  test: {run: ");
    yaml_append_text(advice, trial->suite->settings.run);
    if (!text_equal(trial->suite->plan->dir, "."))
        yaml_append_text(g_string_append(advice, ", dir: "), trial->suite->plan->dir);
    return g_string_free(g_string_append(advice, ", format: exit}"), FALSE);
}

static char *show_first_failure(const TestTrial *trial)
{
    FOR_EACH(const TestCase, test, trial->driven->results->cases) {
        g_autofree char *title = test->failure != NULL ? test_title(trial->suite, test) : NULL;
        if (title != NULL)
            return g_strdup_printf("A test that fails here cannot judge a change. The first is "
                                   "%s:\n%s",
                                   title, test->failure->excerpt ?: "");
    }
    return g_strdup("No test ran. Name the command in " POLICY_PATH ":\n  test: COMMAND");
}

static void report_tests(const TestTrial *trial, void *doctor)
{
    const TestResults *results = trial->driven->results;
    bool fails = results->counts[OUTCOME_FAILED] > 0 || results->counts[OUTCOME_PASSED] == 0 ||
                 !test_run_finished(trial->driven);
    bool loses_tests = runner_names_tests(trial->suite->plan->head->runner) &&
                       json_get_int(trial->bare_facts, "count") > results->cases->len;
    g_autofree char *state = describe_counts(trial);
    g_autofree char *remedy = NULL;
    if (fails && trial->bare->exit_status != 0)
        remedy = advice_for_tests(trial) ?: show_first_failure(trial);
    else if (fails && json_get_int(trial->bare_facts, "count") == 0 &&
             test_run_count(trial->driven) == 0)
        remedy = show_first_failure(trial);
    else if (fails || loses_tests)
        remedy = advise_bare_command(trial);
    doctor_report(doctor, "tests", state, remedy);
}

void doctor_try_project(Doctor *doctor, Run *run)
{
    if (!try_setup(doctor, run))
        return;
    g_autoptr(GError) error = NULL;
    if (!linters_try(run, report_linter, doctor, &error))
        doctor_report(doctor, "lint", "could not be run", error->message);
    g_clear_error(&error);
    if (!tests_try(run, report_tests, doctor, &error))
        doctor_report(doctor, "tests", "could not be run", error->message);
}
