#include "stages/tests/strength/measurement.h"

#include "checks/tests/checks.h"
#include "stages/engine/worker.h"
#include "stages/exec/copies/stale_build.h"
#include "stages/exec/setup.h"
#include "stages/exec/snapshot.h"

/* Tests that take less than this are traced whether or not it is needed, for exact counts. */
enum { QUICK_MS = 5000, NOTICEABLE_MS = 1000 };
enum { RETRACED_TESTS = 20, RETRACES = 2 };

static LogicPlan *read_logic(const Suite *suite, GError **error)
{
    g_autoptr(json_t) arguments = suite_describe_source(suite);
    json_object_set_new(arguments, "invocation", invocation_to_json(suite->plan->head));
    g_autoptr(json_t) facts = worker_run(suite->run, &check_test_logic, arguments, NULL, error);
    g_autoptr(LogicPlan) logic = facts != NULL ? logic_plan_decode(facts, error) : NULL;
    return logic != NULL && logic_plan_add_recording(
                                logic, json_object_get(suite->behavior, "recording"), error)
               ? g_steal_pointer(&logic)
               : NULL;
}

static void add_circle(Measurement *self, Selection *circle)
{
    if (!selection_is_empty(circle) &&
        !g_ptr_array_find_with_equal_func(self->circles, circle, (GEqualFunc)json_equal, NULL))
        g_ptr_array_add(self->circles, json_incref(circle));
}

static void plan_circles(Measurement *self)
{
    const Suite *suite = self->suite;
    const TestRun *focused = suite->focused;
    add_circle(self, suite->shard);
    if (focused == NULL || focused->command == NULL)
        return;
    add_circle(self, focused->scenario.selection);
    if (focused->command->duration_ms < QUICK_MS)
        return;
    g_autoptr(Selection) own = suite_narrow_to_touched(suite, focused, suite->shard);
    add_circle(self, own);
}

/* A suite that is built first has no focused run to tell the change's tests from the rest. */
static void add_circle_after_build(Measurement *self)
{
    const Suite *suite = self->suite;
    const CommandResult *head = suite->head->command;
    if (suite->focused != NULL || head->snapshot == NULL ||
        head->duration_ms - head->snapshot->duration_ms < NOTICEABLE_MS)
        return;
    g_autoptr(Selection) own = suite_narrow_to_touched(suite, suite->head, suite->shard);
    add_circle(self, own);
}

static void doubt(Measurement *self, const char *reason)
{
    if (self->doubt == NULL)
        self->doubt = g_strdup(reason);
}

static void give_up(Measurement *self, const GError *error)
{
    run_note_fault(self->suite->run, error);
    doubt(self, error->message);
}

/* NULL if it could not be run. */
static ProbedRun *trace(Measurement *self, const Selection *selection)
{
    g_autoptr(GError) error = NULL;
    ProbedRun *run = probed_tree_trace(self->tree, selection, &error);
    if (run == NULL)
        give_up(self, error);
    else
        traces_add(self->traces, run);
    return run;
}

static void widen(Measurement *self)
{
    g_autoptr(Selection) circle = g_ptr_array_steal_index(self->circles, self->circles->len - 1);
    g_autoptr(ProbedRun) run = trace(self, circle);
    if (run == NULL || run->command->limit != NULL)
        g_ptr_array_set_size(self->circles, 0);
    if (run == NULL)
        return;
    self->traced_ms = run->command->duration_ms;
    self->traced_cases = run->results->cases->len;
    self->is_whole = json_equal(circle, self->suite->shard);
    if (run->command->stale != NULL)
        doubt(self, "the tests run an earlier build");
    if (run->command->limit != NULL)
        doubt(self, "the tests run into a limit with gate's probes");
}

static bool has_unrun_lines(const Measurement *self)
{
    FOR_EACH(const ChangedFunction, function, self->logic->functions) {
        if (probed_tree_has(self->tree, function->entry) &&
            !traces_have(self->traces, function->entry))
            return true;
        FOR_EACH(const Site, line, function->lines) {
            if (probed_tree_has(self->tree, line->probe) && !traces_have(self->traces, line->probe))
                return true;
        }
    }
    return false;
}

/* Whether more than `share` of some function's mutants are still alive. */
static bool has_living_mutants(const Measurement *self, double share)
{
    FOR_EACH(const ChangedFunction, function, self->logic->functions) {
        unsigned living = 0;
        unsigned reached = 0;
        FOR_EACH(const Site, mutant, function->mutants) {
            MutantState state = mutation_state(self->mutation, mutant);
            living += state == MUTANT_SURVIVED || state == MUTANT_UNDECIDED;
            reached += state != MUTANT_UNREACHED;
        }
        if (living > share * reached)
            return true;
    }
    return false;
}

/* A stray survivor is only a note: it is worth the focused tests, but not the whole suite. */
static bool needs_more_tests(const Measurement *self)
{
    const TestRun *focused = self->suite->focused;
    bool is_focus = focused == NULL || json_equal(self->circles->pdata[self->circles->len - 1],
                                                  focused->scenario.selection);
    return has_living_mutants(self, is_focus ? 0 : HOLLOW_SHARE);
}

static void *advance(void *data)
{
    Measurement *self = data;
    for (;; widen(self)) {
        bool can_widen = self->circles->len > 0;
        if (can_widen &&
            (has_unrun_lines(self) || (self->logic->records && self->tree->traced_in->len == 0)))
            continue;
        mutation_run(self->mutation, self->traced_ms);
        if (!can_widen || !needs_more_tests(self))
            return NULL;
    }
}

/* A build is best made once, and a service may not bear two runs at a time. */
static bool can_run_beside(const Suite *suite, const TestRun *head)
{
    const SandboxSettings *sandbox = &suite->settings.sandbox;
    return head->results == NULL && !suite->plan->head->runner->compiles && !suite->is_broken &&
           suite->run->options.jobs > 1 && strings_empty(sandbox->ports) &&
           strings_empty(sandbox->network);
}

Measurement *measurement_start(const Suite *suite, const TestRun *head)
{
    Measurement *self = g_new(Measurement, 1);
    *self = (Measurement){suite,
                          .circles = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref)};
    g_autoptr(GError) error = NULL;
    if ((self->logic = read_logic(suite, &error)) == NULL) {
        give_up(self, error);
        return self;
    }
    self->tree = probed_tree_new(suite, self->logic);
    self->traces = traces_new(suite);
    self->mutation = mutation_new(self->tree, self->traces);
    if (self->logic->files->len > 0)
        plan_circles(self);
    self->tree->is_beside_head = self->circles->len > 0 && can_run_beside(suite, head);
    if (self->tree->is_beside_head)
        self->thread = g_thread_new("measurement", advance, self);
    return self;
}

static void stop_thread(Measurement *self, bool at_once)
{
    if (self->thread != NULL && at_once)
        probed_tree_cancel(self->tree);
    g_clear_pointer(&self->thread, g_thread_join);
}

/* What the run that counts has shown of each test. */
static void learn_from_head(Measurement *self)
{
    const Suite *suite = self->suite;
    FOR_EACH(const TestCase, test, suite->head->results->cases) {
        TracedTest *traced = traces_find(self->traces, test);
        if (traced != NULL && (test->outcome == OUTCOME_FAILED || test->retried ||
                               string_map_has(suite->failures, test->id)))
            traced->is_flaky = true;
    }
}

/* The TestCase that pass on the head, and have not with probes. Where names vary from run to run,
 * the count has to do. */
static GPtrArray *find_lost_tests(const Measurement *self)
{
    const TestResults *results = self->suite->head->results;
    bool lacks_some = self->is_whole &&
                      (self->traced_cases < results->cases->len || !traces_are_green(self->traces));
    GPtrArray *lost = g_ptr_array_new();
    FOR_EACH(TestCase, test, results->cases) {
        const TracedTest *traced = traces_find(self->traces, test);
        if (test->outcome == OUTCOME_PASSED &&
            (traced != NULL ? !traced->has_passed && !traced->is_flaky : lacks_some))
            g_ptr_array_add(lost, test);
    }
    return lost;
}

/* A test that the probes break may have stopped short of the lines that it would run. */
static void account_for_lost_tests(Measurement *self)
{
    for (int retraces = 0; self->doubt == NULL; retraces++) {
        g_autoptr(GPtrArray) lost = find_lost_tests(self);
        if (lost->len == 0)
            return;
        g_autoptr(Selection) narrow = suite_narrow(self->suite, lost, self->suite->shard);
        bool is_cheap = self->traced_ms < QUICK_MS || narrow != self->suite->shard;
        if (retraces < RETRACES && lost->len <= RETRACED_TESTS && is_cheap) {
            g_autoptr(ProbedRun) again = trace(self, narrow);
            continue;
        }
        g_autofree char *title = test_title(self->suite, lost->pdata[0]);
        self->doubt = g_strdup_printf("%s does not pass with gate's probes", title);
    }
}

void measurement_finish(Measurement *self)
{
    if (self->logic == NULL)
        return;
    const Suite *suite = self->suite;
    const TestRun *head = suite->head;
    bool is_sound = !suite->is_broken && !suite->could_not_run && head->command != NULL &&
                    test_run_finished(head);
    self->tree->trace_limit_ms = suite->proof_limit_ms;
    stop_thread(self, !is_sound);
    if (!is_sound)
        text_set(&self->doubt,
                 suite->is_broken ? "the tests do not pass" : "the tests did not run to their end");
    if (!is_sound || self->logic->files->len == 0)
        return;
    if (self->tree->build == NULL && head->command->build != NULL)
        self->tree->build = g_tree_ref(head->command->build);
    add_circle_after_build(self);
    if (test_run_duration_ms(head) < QUICK_MS && self->circles->len > 0 &&
        self->logic->functions->len > 0) {
        g_ptr_array_set_size(self->circles, 1);
        widen(self);
    }
    /* Tests that are traced in the first turn may prove flaky, and their kills void. */
    for (int turn = 0; turn < 2; turn++) {
        learn_from_head(self);
        advance(self);
    }
    account_for_lost_tests(self);
    mutation_run(self->mutation, self->traced_ms);
}

void measurement_free(Measurement *self)
{
    stop_thread(self, true);
    g_clear_pointer(&self->mutation, mutation_free);
    g_clear_pointer(&self->traces, traces_free);
    g_clear_pointer(&self->tree, probed_tree_free);
    g_clear_pointer(&self->logic, logic_plan_free);
    g_ptr_array_unref(self->circles);
    g_free(self->doubt);
    g_free(self);
}

static bool has_any_hit(const Measurement *self, const char *path)
{
    FOR_EACH(const ChangedFunction, function, self->logic->functions) {
        if (text_equal(strrchr(function->path, '.'), strrchr(path, '.')) &&
            traces_have(self->traces, function->entry))
            return true;
    }
    return false;
}

/* Whether the tests may have run a build of the file that has no probes. */
static bool may_be_built_elsewhere(const Measurement *self, const char *path)
{
    const Suite *suite = self->suite;
    if (g_str_has_suffix(path, ".py") || suite->plan->head->runner->compiles)
        return false;
    if (probes_need_build(path))
        return true;
    SetupLayers setup;
    return setup_layers_for(suite->run, SIDE_HEAD, &setup, NULL) && setup.layers != NULL &&
           stale_build_may_hold(g_tree_lookup(setup.layers, suite->head->command->workspace), path);
}

const char *measurement_obstacle(const Measurement *self, const ChangedFunction *function)
{
    if (function->obstacle != NULL)
        return function->obstacle;
    if (!probed_tree_has(self->tree, function->entry))
        return "it does not compile with gate's probes";
    if (self->doubt == NULL && may_be_built_elsewhere(self, function->path) &&
        !has_any_hit(self, function->path))
        return "the test command may not build it";
    return NULL;
}

bool measurement_may_run_change(const Measurement *self, const TestCase *test)
{
    if (self->logic->functions->len == 0)
        return self->logic->changes_behavior;
    const TracedTest *traced = traces_find(self->traces, test);
    if (traced == NULL || !traced->has_passed || !traces_show_idle(self->traces, traced) ||
        self->doubt != NULL)
        return true;
    FOR_EACH(const ChangedFunction, function, self->logic->functions) {
        if (measurement_obstacle(self, function) != NULL)
            return true;
    }
    return false;
}
