#include "stages/tests/trial.h"

#include "checks/setup/checks.h"
#include "checks/tests/checks.h"
#include "stages/engine/worker.h"
#include "stages/tests/run/execute.h"

static CommandResult *run_bare(const Suite *suite, GError **error)
{
    /* Go names its tests only when asked. */
    g_autoptr(GString) script = g_string_new("export GOFLAGS=\"$GOFLAGS -v\"\n");
    g_string_append(script, suite->settings.run);
    g_string_replace(script, "{tests}", "", 0);
    g_string_replace(script, "{report}", "\"$GATE_OUT/report\"", 0);
    g_autofree char *label = g_strconcat(suite->plan->name, " as it is written", NULL);
    const Command command = {STAGE_BROAD,
                             label,
                             SIDE_HEAD,
                             .script = script->str,
                             .dir = text_equal(suite->plan->dir, ".") ? NULL : suite->plan->dir,
                             .sandbox = &suite->settings.sandbox,
                             .timeout_ms = suite->settings.timeout_ms};
    return command_run(suite->run, &command, error);
}

static bool try_suite(Suite *suite, void (*visit)(const TestTrial *trial, void *data), void *data,
                      GError **error)
{
    suite_start_stage(suite, STAGE_BROAD);
    const TestRun *driven =
        suite_run(suite, suite_scenario(suite, SIDE_HEAD, SIDE_HEAD, suite->shard), error);
    g_autoptr(CommandResult) bare = driven != NULL ? run_bare(suite, error) : NULL;
    if (bare == NULL)
        return false;
    g_autoptr(json_t) arguments = json_pack("{s:o}", "folder", json_text(bare->folder));
    g_autoptr(json_t) facts = worker_run(suite->run, &check_bare_log, arguments, NULL, error);
    if (facts != NULL)
        visit(&(TestTrial){suite, driven, bare, facts}, data);
    return facts != NULL;
}

bool tests_try(Run *run, void (*visit)(const TestTrial *trial, void *data), void *data,
               GError **error)
{
    ObjectId tested = {0};
    if (!run_tested_commit(run, &tested, error))
        return false;
    g_autoptr(json_t) arguments = json_pack("{s:s,s:b}", "tested", tested.hex, "everything", true);
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = worker_run(run, &check_test_plan, arguments, findings, error);
    TestPlan *plan = facts != NULL ? test_plan_decode(facts, error) : NULL;
    bool all_ran = plan != NULL;
    for (size_t i = 0; all_ran && i < plan->suites->len; i++) {
        Suite *suite = suite_new(run, plan->suites->pdata[i], i, error);
        all_ran = suite != NULL && try_suite(suite, visit, data, error);
        g_clear_pointer(&suite, suite_free);
    }
    g_clear_pointer(&plan, test_plan_free);
    return all_ran;
}
