#include "stages/tests/behavior/planning.h"

#include "checks/tests/behavior/languages/driver_language.h"
#include "checks/tests/checks.h"
#include "gate/base/clock.h"
#include "gate/base/file.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "stages/engine/scrub_report.h"
#include "stages/engine/worker.h"
#include "stages/tests/strength/measurement.h"

#define CALLS_LIMIT (16 * MIB)
enum { RISKS_LIMIT = 50, KEPT_LIMIT = 12 };

static bool can_host(const Suite *suite, const char *unit)
{
    return driver_language_of(unit) != NULL &&
           glob_match_paths(suite->plan->head->runner->sources, unit);
}

/* Any file in the language of the suite will do, where it has no known test file. */
static char *guess_test_path(const Suite *suite)
{
    FOR_EACH_STRING(unit, suite->plan->units) {
        if (can_host(suite, unit))
            return path_join(suite->plan->dir, unit);
    }
    FOR_EACH_STRING(path, suite->plan->checked) {
        if (can_host(suite, path))
            return g_strdup(path);
    }
    return NULL;
}

static json_t *list_risks(Run *run)
{
    json_t *risks = json_array();
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&run->lock);
    FOR_EACH(const Finding, finding, run->report->findings) {
        if (json_array_size(risks) < RISKS_LIMIT && finding->path != NULL &&
            strings_contain(STRINGS("risky/shell", "risky/eval", "risky/sql", "risky/file"),
                            finding->rule))
            json_array_append_new(risks, json_pack("{ss so si ss}", "rule", finding->rule, "path",
                                                   json_text(finding->path), "line", finding->line,
                                                   "fingerprint", finding->fingerprint));
    }
    return risks;
}

static json_t *list_granted(const SandboxSettings *sandbox)
{
    json_t *names = json_array();
    FOR_EACH_STRING(variable, sandbox->env) {
        g_autofree char *name = g_strndup(variable, strcspn(variable, "="));
        json_array_append_new(names, json_text(name));
    }
    return names;
}

json_t *behavior_list_kept(const Run *run)
{
    json_t *kept = json_array();
    FOR_EACH(const Finding, finding, run->options.earlier_findings) {
        if (finding->inputs != NULL && json_array_size(kept) < KEPT_LIMIT)
            json_array_append_new(kept, json_pack("{ss sO sb}", "fingerprint", finding->fingerprint,
                                                  "inputs", finding->inputs, "is_crash",
                                                  finding_is_new_crash(finding)));
    }
    return kept;
}

const char *behavior_explain(const GError *error)
{
    return error_is(error, GATE_ERROR_LIMIT) ? "`behavior.time` ran out" : error->message;
}

void behavior_plan(Suite *suite)
{
    /* Only the first shard has the tests that the change touches, and so knows what is intended. */
    bool is_here = suite->run->options.shard_index <= 1 || selection_is_whole(suite->shard) ||
                   !suite_tests_changed(suite);
    g_autofree char *test_path =
        suite->plan->head->runner->driver != NULL ? guess_test_path(suite) : NULL;
    if (!is_here || test_path == NULL || !suite_is_probed(suite) ||
        suite->run->policy->behavior.inputs == 0)
        return;
    gint64 start = clock_ms();
    g_autoptr(json_t) arguments = suite_describe_source(suite);
    json_put_text(arguments, "test_path", test_path);
    json_object_set_new(arguments, "risks", list_risks(suite->run));
    json_object_set_new(arguments, "granted", list_granted(&suite->settings.sandbox));
    g_autoptr(GError) error = NULL;
    const WorkerJob job = {&check_behavior_plan, arguments,
                           start + (gint64)suite->run->policy->behavior.time_ms};
    g_autoptr(json_t) facts = worker_run_job(suite->run, &job, NULL, &error) ?: json_object();
    run_note_fault(suite->run, error);
    json_t *search = json_object_get(facts, "search");
    g_autoptr(json_t) kept = behavior_list_kept(suite->run);
    if (error == NULL &&
        json_array_size(json_object_get(search, "subjects")) + json_array_size(kept) == 0)
        return;
    /* Varied, a secret would get past the scrubber. */
    scrub_json(suite->run, json_object_get(search, "constants"));
    json_put_text(facts, "obstacle", error != NULL ? behavior_explain(error) : NULL);
    json_put_int(facts, "spent_ms", clock_ms() - start);
    suite->behavior = g_steal_pointer(&facts);
}

/* One file, without secrets, of the calls that the traced runs have recorded. */
static char *gather_calls(const Suite *suite)
{
    g_autoptr(GString) calls = g_string_new(NULL);
    FOR_EACH(const char, folder, suite->measurement->tree->traced_in) {
        g_autoptr(Blob) part = file_read_beneath(folder, "out/calls", CALLS_LIMIT, NULL);
        if (part != NULL && calls->len < CALLS_LIMIT)
            scrubber_append(suite->run->scrubber, part->bytes, part->size, calls);
    }
    g_autofree char *folder = scratch_folder("calls", NULL);
    g_autofree char *path = folder != NULL ? g_build_filename(folder, "calls", NULL) : NULL;
    return path != NULL && file_write(path, calls->str, calls->len, NULL) ? g_steal_pointer(&path)
                                                                          : NULL;
}

/* One whose table or fixture has changed shows only by failing on the base's code. */
static json_t *list_changed_tests(const Suite *suite)
{
    json_t *units = json_object();
    FOR_EACH(const TestCase, test, suite->head->results->cases) {
        const TestCase *on_base =
            suite->proof_run != NULL ? test_results_match(suite->proof_run->results, test) : NULL;
        if (test->outcome != OUTCOME_PASSED ||
            (!suite_plan_touches(suite->plan, test) && !test_case_is(on_base, OUTCOME_FAILED)))
            continue;
        g_autoptr(GString) name = g_string_new(test->name);
        g_string_replace(name, " > ", " ", 0);
        json_put_bool(json_object_at(units, test->unit), name->str, true);
    }
    return units;
}

/* The driver takes the place of a test file, and best of one that loads the changed code. */
static const char *choose_unit(const Suite *suite)
{
    const Measurement *measurement = suite->measurement;
    const char *unit = NULL;
    FOR_EACH(const TestCase, test, suite->head->results->cases) {
        if (test->outcome != OUTCOME_PASSED || !can_host(suite, test->unit))
            continue;
        const TracedTest *traced = traces_find(measurement->traces, test);
        if (traced != NULL && !traces_show_idle(measurement->traces, traced))
            return test->unit;
        unit = unit ?: test->unit;
    }
    return unit;
}

void behavior_learn_from_tests(Suite *suite)
{
    json_t *behavior = suite->behavior;
    if (behavior == NULL || json_get_text(behavior, "obstacle") != NULL)
        return;
    gint64 start = clock_ms();
    const Measurement *measurement = suite->measurement;
    bool is_sound = !suite->is_broken && !suite->could_not_run && measurement->logic != NULL;
    const char *unit = is_sound ? choose_unit(suite) : NULL;
    if (unit == NULL) {
        json_put_text(behavior, "obstacle",
                      suite->is_broken ? "the tests do not pass" : "no test file is known to run");
        return;
    }
    g_autofree char *calls = gather_calls(suite);
    json_put_text(behavior, "unit", unit);
    json_put_text(behavior, "calls", calls);
    json_object_set_new(behavior, "invocation", invocation_to_json(measurement->logic->invocation));
    json_object_set_new(behavior, "changed_tests", list_changed_tests(suite));
    /* With no function to measure, the tests were traced only for their calls. */
    bool was_for_calls =
        measurement->logic->functions->len == 0 && !measurement->tree->is_beside_head;
    json_put_int(behavior, "spent_ms",
                 json_get_int(behavior, "spent_ms") + clock_ms() - start +
                     (was_for_calls ? (json_int_t)measurement->traced_ms : 0));
}
