#include "stages/tests/strength/trials.h"

#include "gate/base/clock.h"
#include "gate/base/parallel.h"

/* A mutant's tests may take so many times as long as the control, and so much more. */
enum { LIMIT_FACTOR = 3, LIMIT_MS = 2000 };
/* Fewer than this are not worth the start of another process. */
enum { BATCH_LEAST = 8 };

Trial *trial_new(int mutant, GPtrArray *tests)
{
    return g_memdup2(&(Trial){mutant, tests}, sizeof(Trial));
}

void trial_free(Trial *trial)
{
    g_ptr_array_unref(trial->tests);
    g_clear_pointer(&trial->outcomes, g_hash_table_unref);
    g_free(trial->kind);
    g_free(trial);
}

bool trial_has_failure(const Trial *trial)
{
    GHashTableIter each;
    void *test, *passed;
    for (g_hash_table_iter_init(&each, trial->outcomes);
         g_hash_table_iter_next(&each, &test, &passed);) {
        if (!passed && traced_test_can_kill(test))
            return true;
    }
    return false;
}

/* Trials that share a control. */
typedef struct {
    Bench *bench;
    GPtrArray *trials;
    GPtrArray *tests; /* of them all */
    GPtrArray *runs;  /* ProbedRun or NULL: the batch's, or else the control's and each trial's */
    bool closes;      /* a batch ends with the control too */
} Group;

static void free_run_if_any(void *run)
{
    if (run != NULL)
        probed_run_free(run);
}

static Group *group_new(Bench *bench)
{
    return g_memdup2(&(Group){bench, g_ptr_array_new(), g_ptr_array_new(),
                              g_ptr_array_new_with_free_func(free_run_if_any)},
                     sizeof(Group));
}

static void group_free(Group *group)
{
    g_ptr_array_unref(group->trials);
    g_ptr_array_unref(group->tests);
    g_ptr_array_unref(group->runs);
    g_free(group);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, group_free)

static void gather_tests(Group *group)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const Trial, trial, group->trials) {
        FOR_EACH(TracedTest, test, trial->tests) {
            if (g_hash_table_add(seen, test))
                g_ptr_array_add(group->tests, test);
        }
    }
}

/* A run that has more than the chosen tests might stop at a failure that means nothing. */
static Selection *select_tests(const Bench *bench, const GPtrArray *tests, bool may_bail)
{
    const Suite *suite = bench->tree->suite;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    FOR_EACH(TracedTest, test, tests) {
        g_ptr_array_add(cases, &test->test);
        may_bail &= test->control_failures == 0;
    }
    g_autoptr(Selection) narrow = suite_narrow(suite, cases, suite->shard);
    g_auto(GStrv) names = selection_names(narrow);
    Selection *selection = json_deep_copy(narrow);
    json_put_bool(selection, "bail",
                  may_bail && (names[0] != NULL || traces_are_green(bench->traces)));
    return selection;
}

static guint64 time_left(const Bench *bench)
{
    return (guint64)MAX(bench->deadline_ms - clock_ms(), 0);
}

static ProbedRun *try_in_time(const Bench *bench, const Selection *selection, int mutant,
                              guint64 most_ms)
{
    guint64 timeout_ms = MIN(most_ms, time_left(bench));
    return timeout_ms > 0 && bench->tree->limit_ms != LIMIT_NOW
               ? probed_tree_try(bench->tree, selection, mutant, timeout_ms)
               : NULL;
}

static void note_control(const Group *group, GHashTable *outcomes)
{
    FOR_EACH(TracedTest, test, group->tests) {
        bool passed = g_hash_table_lookup(outcomes, test) != NULL;
        test->is_flaky |=
            test->control_size == group->tests->len && passed != (test->control_failures == 0);
        test->control_failures = passed ? 0 : test->control_failures + 1;
        test->control_size = group->tests->len;
    }
}

/* Whether it ended early or failed as a whole, as when a file does not load. */
static bool has_crashed(const Traces *traces, const TestResults *results,
                        const TestResults *control)
{
    FOR_EACH(const TestCase, test, results->cases) {
        if (test->outcome == OUTCOME_FAILED && traces_find(traces, test) == NULL &&
            *test->name == '\0' &&
            !test_case_is(test_results_find(control, test->id), OUTCOME_FAILED))
            return true;
    }
    return results->cut_short != NULL && control->cut_short == NULL &&
           results->counts[OUTCOME_FAILED] == 0;
}

static gboolean failed_control(void *test, G_GNUC_UNUSED void *passed, void *control)
{
    return !g_hash_table_lookup(control, test);
}

static void read_trial(Trial *trial, const Bench *bench, const ProbedRun *run,
                       const TestResults *results, const TestResults *control, bool hit_limit)
{
    g_autofree char *number = g_strdup_printf("%d", trial->mutant);
    g_autoptr(GHashTable) in_control = traces_outcomes(bench->traces, control);
    text_set(&trial->kind, json_get_text(json_object_get(run->facts, "mutants"), number));
    trial->outcomes = traces_outcomes(bench->traces, results);
    g_hash_table_foreach_remove(trial->outcomes, failed_control, in_control);
    trial->end =
        hit_limit || has_crashed(bench->traces, results, control) ? TRIAL_STOPPED : TRIAL_ENDED;
}

static bool timed_out(const ProbedRun *run)
{
    return text_equal(run->command->limit, "timeout");
}

static void run_single(size_t index, void *data)
{
    const Group *group = data;
    Bench *bench = group->bench;
    const Trial *trial = index > 0 ? group->trials->pdata[index - 1] : NULL;
    g_autoptr(Selection) selection = select_tests(
        bench, trial != NULL ? trial->tests : group->tests, trial != NULL && trial->may_bail);
    ProbedRun *run = group->runs->pdata[index] =
        trial != NULL ? try_in_time(bench, selection, trial->mutant, G_MAXINT)
                      : try_in_time(bench, selection, 0, bench->allowance_ms);
    if (trial == NULL)
        probed_tree_set_limit(bench->tree,
                              run == NULL || run->command->limit != NULL
                                  ? LIMIT_NOW
                                  : LIMIT_FACTOR * run->command->duration_ms + LIMIT_MS);
}

/* Each has a sandbox of its own. */
static void run_singly(Group *group)
{
    Bench *bench = group->bench;
    gather_tests(group);
    g_ptr_array_set_size(group->runs, (int)group->trials->len + 1);
    parallel_for(group->runs->len, bench->tree->suite->run->options.jobs, run_single, group);
    guint64 limit_ms = bench->tree->limit_ms;
    const ProbedRun *control = limit_ms != LIMIT_NOW ? group->runs->pdata[0] : NULL;
    if (control != NULL) {
        g_autoptr(GHashTable) outcomes = traces_outcomes(bench->traces, control->results);
        note_control(group, outcomes);
    }
    for (size_t i = 0; i < group->trials->len; i++) {
        Trial *trial = group->trials->pdata[i];
        const ProbedRun *run = group->runs->pdata[i + 1];
        if (control == NULL || run == NULL ||
            (timed_out(run) && run->command->timeout_ms < limit_ms))
            trial->end = TRIAL_CUT;
        else
            read_trial(trial, bench, run, run->results, control->results,
                       run->command->limit != NULL);
    }
}

static void add_entry(json_t *entries, const Trial *trial)
{
    Selection *entry = selection_new_empty();
    FOR_EACH(const TracedTest, test, trial->tests)
        selection_add(entry, test->test.unit, test->test.name);
    json_put_bool(entry, "bail", trial->may_bail);
    json_put_int(entry, "mutant", trial->mutant);
    json_array_append_new(entries, entry);
}

static void run_batch(size_t index, void *groups)
{
    Group *group = list_at(groups, index);
    const Bench *bench = group->bench;
    gather_tests(group);
    json_t *entries = json_array();
    const Trial control = {.tests = group->tests};
    add_entry(entries, &control);
    FOR_EACH(const Trial, trial, group->trials)
        add_entry(entries, trial);
    if (group->closes)
        add_entry(entries, &control);
    g_autoptr(Selection) selection = select_tests(bench, group->tests, false);
    json_object_set_new(selection, "trials", entries);
    json_put_int(selection, "control_ms", (json_int_t)bench->allowance_ms);
    g_ptr_array_add(group->runs, try_in_time(bench, selection, 0, G_MAXINT));
}

static bool all_pass(const Group *group, const json_t *entry)
{
    g_autoptr(TestResults) results = test_results_from_json(entry, NULL);
    g_autoptr(GHashTable) outcomes = traces_outcomes(group->bench->traces, results);
    FOR_EACH(const TracedTest, test, group->tests) {
        if (!g_hash_table_lookup(outcomes, test))
            return false;
    }
    return results->cut_short == NULL;
}

/* False if the trials say nothing, because the control did not pass in this way of running. */
static bool read_batch(const Group *group)
{
    const ProbedRun *run = group->runs->pdata[0];
    const json_t *entries = run != NULL ? json_object_get(run->facts, "trials") : NULL;
    const json_t *opening = json_array_get(entries, 0);
    const json_t *closing = json_array_get(entries, group->trials->len + 1);
    if (run == NULL || json_get_bool(opening, "hung") ||
        (timed_out(run) && json_array_size(entries) < 2)) {
        FOR_EACH(Trial, trial, group->trials)
            trial->end = TRIAL_CUT;
        return true;
    }
    if (json_array_size(entries) < 2 || !all_pass(group, opening) ||
        (group->closes && !timed_out(run) && (closing == NULL || !all_pass(group, closing))))
        return false;
    g_autoptr(TestResults) control = test_results_from_json(opening, NULL);
    g_autoptr(GHashTable) outcomes = traces_outcomes(group->bench->traces, control);
    note_control(group, outcomes);
    for (size_t i = 0; i < group->trials->len; i++) {
        Trial *trial = group->trials->pdata[i];
        const json_t *entry = json_array_get(entries, i + 1);
        g_autoptr(TestResults) results = entry != NULL ? test_results_from_json(entry, NULL) : NULL;
        if (timed_out(run) && i + 2 >= json_array_size(entries))
            trial->end = TRIAL_CUT;
        else if (results != NULL)
            read_trial(trial, group->bench, run, results, control, json_get_bool(entry, "hung"));
    }
    return true;
}

/* One that has to be on while the code loads needs a process of its own. */
static bool can_share_process(const Bench *bench, const Trial *trial)
{
    const Invocation *invocation = bench->tree->logic->invocation;
    return invocation->runner->runs_trials && invocation->selectable && !bench->needs_processes &&
           !invocation->has_following_command && !trial->needs_process &&
           !traces_are_vague(bench->traces, trial->mutant);
}

/* What an earlier trial has left in a cache can keep a mutant from having its effect. */
static bool may_be_masked(const Bench *bench, const Trial *trial)
{
    if (trial->outcomes == NULL || trial->kind == NULL)
        return trial->outcomes != NULL;
    return bench->tree->logic->invocation->runner->trials_share_modules &&
           trial->end == TRIAL_ENDED && !trial_has_failure(trial);
}

void trials_run(Bench *bench, const GPtrArray *trials, bool is_decisive)
{
    size_t most = CLAMP(trials->len / BATCH_LEAST, 1, bench->tree->suite->run->options.jobs);
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    g_autoptr(Group) singles = group_new(bench);
    size_t shared = 0;
    FOR_EACH(Trial, trial, trials) {
        bool shares = can_share_process(bench, trial);
        if (shares && batches->len < most)
            g_ptr_array_add(batches, group_new(bench));
        Group *group = shares ? batches->pdata[shared++ % most] : singles;
        group->closes = is_decisive;
        g_ptr_array_add(group->trials, trial);
    }
    probed_tree_set_limit(bench->tree, 0);
    parallel_for(batches->len, batches->len, run_batch, batches);
    FOR_EACH(const Group, batch, batches) {
        bool is_sound = read_batch(batch);
        bench->needs_processes |= !is_sound;
        FOR_EACH(Trial, trial, batch->trials) {
            trial->is_shared = is_sound && !may_be_masked(bench, trial);
            if (trial->is_shared)
                continue;
            g_clear_pointer(&trial->outcomes, g_hash_table_unref);
            g_ptr_array_add(singles->trials, trial);
        }
    }
    if (singles->trials->len > 0)
        run_singly(singles);
}
