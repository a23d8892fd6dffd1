#include "stages/tests/classify.h"

#include "stages/tests/inconclusive.h"
#include "stages/tests/renames.h"

typedef struct {
    Suite *suite;
    const Trial *trial;
    GPtrArray *inquests;
    bool narrowed; /* the failed tests could be run without the others */
} Inquiry;

static void inquest_free(void *data)
{
    g_free(((Inquest *)data)->doubt);
    g_free(data);
}

/* A run that never reached the test says nothing about it. */
static void count_run(Inquest *inquest, const Trial *again)
{
    const TestCase *seen = test_results_match(again->results, inquest->test);
    bool reached = seen != NULL && seen->outcome != OUTCOME_SKIPPED &&
                   (*seen->name != '\0' || *inquest->test->name == '\0');
    inquest->runs += reached;
    inquest->failures += reached && seen->outcome == OUTCOME_FAILED;
}

static void consult(Inquest *inquest, const Trial *base)
{
    inquest->base = base;
    inquest->on_base = test_results_match(base->results, inquest->test);
}

static bool run_alone(Inquiry *inquiry, const GPtrArray *failed, GError **error)
{
    Suite *suite = inquiry->suite;
    const Trial *trial = inquiry->trial;
    g_autoptr(Selection) alone = suite_narrow(suite, failed, trial->selection);
    inquiry->narrowed = !json_equal(alone, trial->selection);
    const Trial *base = trial_share(suite, TREE_BASE, alone);
    g_autoptr(GPtrArray) reruns = g_ptr_array_new();
    /* What hit a limit would only hit it again. */
    while (reruns->len < suite->settings.retries && (inquiry->narrowed || !trial_limit(trial)))
        g_ptr_array_add(reruns, trial_queue(suite, trial->tree, alone));
    if (!trials_run(suite, error))
        return false;
    FOR_EACH(Inquest, inquest, inquiry->inquests) {
        FOR_EACH(const Trial, rerun, reruns)
            count_run(inquest, rerun);
        consult(inquest, base);
        inquest->passes_alone = inquiry->narrowed && reruns->len > 0 && inquest->failures == 1;
        if (inquest->passes_alone)
            inquest->runs = 1;
    }
    return true;
}

static bool always_fails(const Inquest *inquest)
{
    return inquest->failures == inquest->runs;
}

/* Another test may be what breaks it, so only the suite can call it flaky. */
static bool run_in_company(const Inquiry *inquiry, GError **error)
{
    for (guint64 round = 0; round < inquiry->suite->settings.retries; round++) {
        bool open = false;
        FOR_EACH(const Inquest, inquest, inquiry->inquests)
            open |= inquest->passes_alone && always_fails(inquest);
        if (!open || trial_limit(inquiry->trial) != NULL)
            return true;
        const Trial *again =
            trial_queue(inquiry->suite, inquiry->trial->tree, inquiry->trial->selection);
        if (!trials_run(inquiry->suite, error))
            return false;
        FOR_EACH(Inquest, inquest, inquiry->inquests) {
            if (inquest->passes_alone)
                count_run(inquest, again);
        }
    }
    return true;
}

static bool base_is_clear(const Inquest *inquest)
{
    if (inquest->on_base != NULL)
        return inquest->on_base->outcome != OUTCOME_FAILED;
    return trial_ran_through(inquest->base);
}

/* A new file that does not load may only lack what the base's files lack too. */
static bool is_new_and_unloadable(const Inquest *inquest)
{
    const TestCase *test = inquest->test;
    return inquest->on_base == NULL &&
           (*test->name == '\0' || test->failure->cause == CAUSE_MISSING_MODULE);
}

/* Under its old name, it may have been failing already. */
static bool may_be_renamed(const Inquest *inquest, const Trial *trial)
{
    return inquest->on_base == NULL && trial->tree == TREE_HEAD &&
           heirs_find_origin(trial->suite, inquest->test) != NULL;
}

/* Failing alone on the base excuses nothing if the test passes there in the company of others. */
static bool needs_wider_base(const Inquest *inquest)
{
    return always_fails(inquest) &&
           (inquest->passes_alone || !base_is_clear(inquest) || is_new_and_unloadable(inquest));
}

static bool consult_wider_base(const Inquiry *inquiry, GError **error)
{
    const Trial *base = NULL;
    FOR_EACH(Inquest, inquest, inquiry->inquests) {
        bool renamed = always_fails(inquest) && may_be_renamed(inquest, inquiry->trial);
        if (!renamed && !needs_wider_base(inquest))
            continue;
        if (base == NULL)
            base = trial_share(inquiry->suite, TREE_BASE, inquiry->trial->selection);
        if (!trials_run(inquiry->suite, error))
            return false;
        const Trial *alone = inquest->base;
        consult(inquest, base);
        if (renamed && inquest->on_base == NULL)
            inquest->on_base = heirs_find_old_failure(inquiry->trial, base, inquest->test);
        /* What hindered the narrow run is likelier to be about this test. */
        if (test_case_is(inquest->on_base, OUTCOME_FAILED) && !inquest->passes_alone && !renamed)
            inquest->base = alone;
    }
    return true;
}

static bool mostly_fails(const Trial *trial)
{
    return trial->results->counts[OUTCOME_FAILED] > trial->results->counts[OUTCOME_PASSED];
}

/* A suite that mostly fails on the base is not working here, and so vouches for nothing. */
static bool doubt_a_failing_base(const Inquiry *inquiry, GError **error)
{
    g_autoptr(Selection) whole = selection_new_whole();
    FOR_EACH(Inquest, inquest, inquiry->inquests) {
        if (inquest->blame != BLAME_BASE)
            continue;
        if (!mostly_fails(trial_share(inquiry->suite, TREE_BASE, inquiry->trial->selection)))
            return true;
        const Trial *base = trial_share(inquiry->suite, TREE_BASE, whole);
        if (!trials_run(inquiry->suite, error))
            return false;
        if (!mostly_fails(base))
            return true;
        doubt_failing_suite(inquest, base);
    }
    return true;
}

static void decide(Inquest *inquest, const Trial *trial, BlameDepth depth)
{
    if (!always_fails(inquest)) {
        inquest->blame = BLAME_CHANCE;
    } else if (depth == BLAME_QUICKLY &&
               (needs_wider_base(inquest) || may_be_renamed(inquest, trial))) {
        inquest->blame = BLAME_UNKNOWN;
    } else if (base_is_clear(inquest)) {
        inquest->blame = BLAME_CHANGE;
        doubt_change(inquest, trial);
    } else {
        inquest->blame = BLAME_BASE;
        doubt_base(inquest, trial);
    }
}

GPtrArray *blame_failures(const Trial *trial, const GPtrArray *failed, BlameDepth depth,
                          GError **error)
{
    g_autoptr(GPtrArray) inquests = g_ptr_array_new_with_free_func(inquest_free);
    FOR_EACH(const TestCase, test, failed) {
        const Inquest first = {test, .runs = 1, .failures = 1};
        g_ptr_array_add(inquests, g_memdup2(&first, sizeof first));
    }
    Inquiry inquiry = {trial->suite, trial, inquests};
    if (failed->len > 0 &&
        (!run_alone(&inquiry, failed, error) || !run_in_company(&inquiry, error)))
        return NULL;
    if (depth == BLAME_THOROUGHLY && !consult_wider_base(&inquiry, error))
        return NULL;
    FOR_EACH(Inquest, inquest, inquests)
        decide(inquest, trial, depth);
    return doubt_a_failing_base(&inquiry, error) ? g_steal_pointer(&inquests) : NULL;
}
