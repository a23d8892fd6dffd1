/* The two test stages, which share one plan. The focused one runs the tests most likely to fail, so
 * that a broken change is told so early; the broad one runs them all. */
#include "stages/engine/stage.h"

#include "checks/tests/checks.h"
#include "gate/base/parallel.h"
#include "stages/engine/worker.h"
#include "stages/tests/accounts.h"
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/summary.h"

typedef struct {
    TestPlan *plan;    /* NULL until the first stage runs */
    GPtrArray *suites; /* Suite */
    bool failed;       /* the focused stage ended in an error that the broad one would repeat */
} TestSession;

static void *session_new(G_GNUC_UNUSED Run *run)
{
    TestSession *session = g_new0(TestSession, 1);
    session->suites = g_ptr_array_new_with_free_func((GDestroyNotify)suite_free);
    return session;
}

static void session_free(void *data)
{
    TestSession *session = data;
    g_ptr_array_unref(session->suites);
    g_clear_pointer(&session->plan, test_plan_free);
    g_free(session);
}

static const RunState session_state = {session_new, session_free};

static bool plan(TestSession *session, Run *run, StageResult *result, GError **error)
{
    ObjectId tested = {0};
    if (!run_tested_commit(run, &tested, error))
        return false;
    g_autoptr(json_t) arguments = json_pack("{ss}", "tested", tested.hex);
    g_autoptr(json_t) facts = worker_run(run, &check_test_plan, arguments, result->findings, error);
    if (facts == NULL || (session->plan = test_plan_decode(facts, error)) == NULL)
        return false;
    FOR_EACH(const SuitePlan, planned, session->plan->suites) {
        Suite *suite = suite_new(run, planned, session->suites->len, error);
        if (suite == NULL)
            return false;
        g_ptr_array_add(session->suites, suite);
    }
    return true;
}

static void run_suite(size_t index, void *suites)
{
    Suite *suite = list_at(suites, index);
    g_auto(GStrv) chosen = selection_units(suite->focus);
    /* If the chosen units are all that there are, one run serves both stages. */
    bool is_all = chosen[0] != NULL && g_strv_length(chosen) == g_strv_length(suite->plan->units);
    Selection *selection = suite->stage == STAGE_BROAD || is_all ? suite->shard : suite->focus;
    /* What ran into a limit among a few tests would only do so again. */
    if (!selection_is_empty(selection) && !suite->could_not_run)
        analyses_run(suite, selection, &suite->error);
}

static bool run_suites(GPtrArray *suites, const Run *run, StageResult *result, GError **error)
{
    FOR_EACH(Suite, suite, suites)
        suite_start_stage(suite, result->id);
    parallel_for(suites->len, run->options.jobs, run_suite, suites);
    bool all_ran = true;
    FOR_EACH(Suite, suite, suites) {
        g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&suite->findings));
        if (suite->error != NULL) {
            g_propagate_error(all_ran ? error : NULL, g_steal_pointer(&suite->error));
            all_ran = false;
        }
    }
    return all_ran;
}

static void report_untested(const TestPlan *plan, const Run *run, StageResult *result)
{
    Finding *finding = finding_add_incomplete(
        result->findings, NULL, "Source code changed (`%s`), and no test runner was found for it",
        plan->untested);
    if (plan->unrun != NULL)
        text_setf(&finding->message, "Source code changed (`%s`), and its test `%s` did not run",
                  plan->untested, plan->unrun);
    if (run->policy->test != NULL)
        text_setf(&finding->remedy,
                  "In `.gate.yml` on `%s`, add a suite that runs this test, or add the source to "
                  "the `when` of one.",
                  run->change->base_name);
    else if (plan->suites->len == 0)
        text_setf(&finding->remedy,
                  "Add `%s` to `.gate.yml` on `%s`, or `test: []` if the project has no tests.",
                  plan->advice, run->change->base_name);
    else
        text_setf(&finding->remedy,
                  "List every suite in `.gate.yml` on `%s`: those that `gate init` finds, and `%s` "
                  "if this code has tests.",
                  run->change->base_name, plan->advice);
    finding_identify(finding, STRINGS("no test runner"));
}

static void conclude(const TestSession *session, Run *run, StageResult *result)
{
    accounts_credit_suites(session->suites, run, result);
    FOR_EACH_STRING(name, session->plan->deleted)
        finding_add(result->findings, "test/removed", SEVERITY_MEDIUM,
                    "`%s` no longer runs, as its folder is gone", name);
    if (session->plan->untested != NULL)
        report_untested(session->plan, run, result);
    FOR_EACH_ANALYSIS(analysis) {
        if (analysis->conclude != NULL)
            analysis->conclude(session->suites, result);
    }
}

static bool explain_no_suites(const TestPlan *plan, const Run *run, StageResult *result)
{
    if (run->policy->test != NULL && plan->untested == NULL)
        return stage_result_skip(result, "no suite's `dir` and `when` fit this change");
    if (plan->untested == NULL || !is_last_test_stage(run, result->id))
        return stage_result_skip(result, "no tests were found for the changed files");
    stage_result_say(result, "no test runner was found");
    result->status = STATUS_ERROR;
    return true;
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    TestSession *session = run_state(run, &session_state);
    if (run->policy->test != NULL && run->policy->test->len == 0) {
        if (is_last_test_stage(run, result->id))
            accounts_credit_suites(session->suites, run, result);
        return stage_result_skip(result, "the policy says `test: []`");
    }
    if (run->change->files->len == 0)
        return stage_result_skip(result, "no file changed");
    if (session->failed)
        return stage_result_skip(result, "the focused tests could not run");

    session->failed = (session->plan == NULL && !plan(session, run, result, error)) ||
                      !run_suites(session->suites, run, result, error);
    if (session->failed)
        return false;
    if (is_last_test_stage(run, result->id))
        conclude(session, run, result);
    if (session->suites->len == 0)
        return explain_no_suites(session->plan, run, result);
    if (result->id == STAGE_BROAD)
        json_put_strings(result->details, "idle", (Strings)session->plan->idle);
    summary_write(session->suites, result);
    return true;
}

const Stage stage_focused = {.id = STAGE_FOCUSED, .execute = execute};
const Stage stage_broad = {.id = STAGE_BROAD, .execute = execute};
