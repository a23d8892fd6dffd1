#include "stages/tests/session.h"

#include "checks/tests/checks.h"
#include "gate/base/json_loop.h"
#include "gate/base/parallel.h"
#include "stages/engine/worker.h"
#include "stages/tests/detect.h"
#include "stages/tests/summary.h"

typedef struct {
    json_t *facts;
    GPtrArray *suites; /* NULL until they are planned */
    bool failed;       /* the focused stage ended in an error that the broad one would repeat */
    SuiteStep *step;
} Session;

static void *session_new(G_GNUC_UNUSED Run *run)
{
    return g_new0(Session, 1);
}

static void session_free(void *data)
{
    Session *session = data;
    g_clear_pointer(&session->suites, g_ptr_array_unref);
    json_decref(session->facts);
    g_free(session);
}

static const RunState session_state = {session_new, session_free};

static bool plan(Session *session, Run *run, StageResult *result, GError **error)
{
    ObjectId tested = {0};
    if (!run_tested_commit(run, &tested, error))
        return false;
    g_autoptr(json_t) arguments = json_pack("{ss}", "tested", tested.hex);
    session->facts = worker_run(run, &check_test_plan, arguments, result->findings, error);
    if (session->facts == NULL)
        return false;
    session->suites = g_ptr_array_new_with_free_func((GDestroyNotify)suite_free);
    const json_t *plans = json_object_get(session->facts, "suites");
    for (size_t i = 0; i < json_array_size(plans); i++) {
        Suite *suite = suite_new(run, json_array_get(plans, i),
                                 json_object_get(session->facts, "edits"), i, error);
        if (suite == NULL)
            return false;
        g_ptr_array_add(session->suites, suite);
    }
    return true;
}

static bool is_last_stage(const Run *run, const StageResult *result)
{
    return result->id == STAGE_BROAD || !run->options.selected[STAGE_BROAD];
}

static void report_gone(const Session *session, StageResult *result)
{
    g_auto(GStrv) names = json_dup_strings(session->facts, "gone");
    FOR_EACH_STRING(name, names)
        finding_add(result->findings, "test/removed", SEVERITY_MEDIUM,
                    "`%s` no longer runs, as its folder is gone", name);
}

static bool report_untested(const Session *session, const Run *run, StageResult *result)
{
    const char *untested = json_get_text(session->facts, "untested");
    if (untested == NULL || !is_last_stage(run, result))
        return false;
    Finding *finding = finding_add_incomplete(
        result->findings, NULL, "Source code changed (`%s`), and no test runner was found for it",
        untested);
    const char *advice = json_get_text(session->facts, "advice");
    if (session->suites->len == 0)
        text_setf(&finding->remedy,
                  "Add `%s` to `.gate.yml` on `%s`, or `test: []` if the project has no tests.",
                  advice, run->change->base_name);
    else
        text_setf(&finding->remedy,
                  "List every suite in `.gate.yml` on `%s`: those that `gate init` finds, and `%s` "
                  "if this code has tests.",
                  run->change->base_name, advice);
    finding_identify(finding, STRINGS("no test runner"));
    return true;
}

static bool explain_no_suites(const Session *session, const Run *run, StageResult *result)
{
    if (run->policy->test != NULL)
        return stage_result_skip(result, "no suite's `dir` and `when` fit this change");
    if (!report_untested(session, run, result))
        return stage_result_skip(result, "no tests were found for the changed files");
    stage_result_say(result, "no test runner was found");
    result->status = STATUS_ERROR;
    return true;
}

static void take_step(size_t index, void *data)
{
    const Session *session = data;
    Suite *suite = session->suites->pdata[index];
    session->step(suite, &suite->error);
}

static bool run_suites(Session *session, const Run *run, StageResult *result, GError **error)
{
    FOR_EACH(Suite, suite, session->suites) {
        suite->stage = result->id;
        suite->findings = finding_list_new();
        suite->outcome = NULL;
    }
    parallel_for(session->suites->len, run->options.jobs, take_step, session);
    g_autoptr(GError) first = NULL;
    FOR_EACH(Suite, suite, session->suites) {
        g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&suite->findings));
        if (first == NULL)
            first = g_steal_pointer(&suite->error);
        g_clear_error(&suite->error);
    }
    if (first == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&first));
    return false;
}

/* Only the first shard has the edited tests, and a failing change is past needing proof. */
static void report_unproven(const Session *session, const Run *run, StageResult *result)
{
    bool source_changed = false;
    bool tests_changed = false;
    FOR_EACH(const Suite, suite, session->suites) {
        bool proof_pending = !suite->proof_sought && result->id == STAGE_FOCUSED &&
                             object_id_is_set(&suite->commits[TREE_NEW_TESTS]);
        if (suite->proof != NULL || suite->could_not_run || suite->is_broken || proof_pending)
            return;
        source_changed |= json_get_bool(suite->plan, "source_changed");
        tests_changed |= suite_tests_changed(suite);
    }
    if (!source_changed || run->options.shard_index > 1)
        return;
    Finding *finding =
        finding_add(result->findings, "test/unproven", SEVERITY_LOW, "%s",
                    tests_changed ? "None of this change's tests fails without its source changes"
                                  : "Source code changed, and no test was added or edited");
    finding_identify(finding, STRINGS("the change"));
}

bool session_run_stage(Run *run, SuiteStep *step, StageResult *result, GError **error)
{
    Session *session = run_state(run, &session_state);
    if (run->policy->test != NULL && run->policy->test->len == 0)
        return stage_result_skip(result, "the policy says `test: []`");
    if (run->change->files->len == 0)
        return stage_result_skip(result, "no file changed");
    if (session->failed)
        return stage_result_skip(result, "the focused tests could not run");
    session->failed = true;
    if (session->suites == NULL && !plan(session, run, result, error))
        return false;
    session->step = step;
    if (!run_suites(session, run, result, error))
        return false;
    session->failed = false;
    if (is_last_stage(run, result))
        report_gone(session, result);
    if (session->suites->len == 0)
        return explain_no_suites(session, run, result);
    report_untested(session, run, result);
    if (is_last_stage(run, result))
        report_unproven(session, run, result);
    if (result->id == STAGE_BROAD)
        json_object_set(result->details, "idle", json_object_get(session->facts, "idle"));
    summary_write(session->suites, result);
    return true;
}

GPtrArray *tests_detect_tools(Run *run, GError **error)
{
    g_autoptr(FindingList) none = finding_list_new();
    g_autoptr(json_t) facts = worker_run(run, &check_test_detect, NULL, none, error);
    if (facts == NULL)
        return NULL;
    GPtrArray *tools = detected_tools_new();
    const json_t *suites = json_object_get(facts, "suites");
    FOR_EACH_ITEM(suite, suites) {
        const char *dir = json_get_text(suite, "dir");
        detected_tools_add(tools, json_get_text(suite, "name"), json_get_text(suite, "run"),
                           text_equal(dir, ".") ? NULL : dir, json_get_text(suite, "program"));
    }
    return tools;
}
