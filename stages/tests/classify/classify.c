#include "stages/tests/classify/classify.h"

#include "stages/tests/classify/likeness.h"

/* With these, a test that always failed now and then is blamed on the change 3 times in 100. */
enum { OFTEN_PERCENT = 30, BASE_RUNS_PER_RUN = 2 };

static Decision ask_for(Decision decision, NextScenario next)
{
    decision.next = next;
    return decision;
}

static const TestCase *look_up(const TestHistory *history, const TestRun *run)
{
    const TestCase *seen = test_results_match(run->results, history->test);
    return seen == NULL && history->id_varies
               ? find_counterpart(history->run->results, history->test, run->results)
               : seen;
}

/* A run that never reached the test says nothing about it. */
static const TestCase *look_up_reached(const TestHistory *history, const TestRun *run)
{
    const TestCase *seen = look_up(history, run);
    bool reached = seen != NULL && seen->outcome != OUTCOME_SKIPPED &&
                   (*seen->name != '\0' || *history->test->name == '\0');
    return reached ? seen : NULL;
}

static void count_reruns(Decision *decision, const TestHistory *history, const GPtrArray *reruns)
{
    decision->runs = decision->failures = 1;
    FOR_EACH(const TestRun, rerun, reruns) {
        const TestCase *seen = look_up_reached(history, rerun);
        decision->runs += seen != NULL;
        decision->failures += test_case_is(seen, OUTCOME_FAILED);
    }
}

static void consult(Decision *decision, const TestHistory *history, const TestRun *base)
{
    decision->base = base;
    decision->on_base = look_up(history, base);
}

static bool base_is_clear(const Decision *decision)
{
    if (decision->on_base != NULL)
        return decision->on_base->outcome != OUTCOME_FAILED;
    return test_run_finished(decision->base);
}

/* Failing alone on the base excuses nothing if the test passes there in the company of others. A
 * new file that does not load may only lack what the base's files lack too. */
static bool needs_base_together(const Decision *decision)
{
    const TestCase *test = decision->test;
    bool is_unloadable = *test->name == '\0' || test->failure->cause == CAUSE_MISSING_MODULE;
    return decision->passes_alone || !base_is_clear(decision) ||
           (decision->on_base == NULL && is_unloadable);
}

static void consult_base_together(Decision *decision, const TestHistory *history, bool renamed)
{
    consult(decision, history, history->base_together);
    if (renamed && decision->on_base == NULL)
        decision->on_base = history->old_failure;
    /* What the sandbox denied the narrow run is likelier to be about this test. */
    if (test_case_is(decision->on_base, OUTCOME_FAILED) && !decision->passes_alone && !renamed)
        decision->base = history->base_alone;
}

static bool lacks_module(const TestRun *run, const char *module)
{
    FOR_EACH(const TestCase, test, run->results->cases) {
        if (test->failure != NULL && test->failure->cause == CAUSE_MISSING_MODULE &&
            text_equal(test->failure->subject, module))
            return true;
    }
    return false;
}

/* For a failure that the base does not have. */
static Doubt doubt_about_change(const Decision *decision)
{
    const Failure *failure = decision->test->failure;
    bool is_new = !test_case_is(decision->on_base, OUTCOME_PASSED);
    if (is_new && failure->cause == CAUSE_SANDBOX)
        return DOUBT_NEW_NEEDS_SANDBOX;
    if (is_new && failure->cause == CAUSE_MISSING_TOOL)
        return DOUBT_NEW_NEEDS_TOOL;
    if (failure->cause != CAUSE_MISSING_MODULE)
        return DOUBT_NONE;
    if (is_new && lacks_module(decision->base, failure->subject))
        return DOUBT_BOTH_NEED_MODULE;
    if (decision->base->command != NULL && decision->base->command->lacks_packages)
        return DOUBT_INSTALL_FAILED;
    return test_run_borrowed_dependencies(decision->base) ? DOUBT_NOT_INSTALLED : DOUBT_NONE;
}

/* For one that the base has too: that must not become a hiding place. */
static Doubt doubt_about_base(const Decision *decision)
{
    const TestCase *test = decision->test;
    const TestCase *on_base = decision->on_base;
    bool same_cause = on_base != NULL && on_base->failure->cause == test->failure->cause;
    if (same_cause && test->failure->cause == CAUSE_MISSING_MODULE)
        return DOUBT_BOTH_NEED_MODULE;
    if (same_cause && test->failure->cause == CAUSE_MISSING_TOOL)
        return DOUBT_BOTH_NEED_TOOL;
    if (decision->base->command != NULL && decision->base->command->denial != NULL)
        return DOUBT_BASE_DENIED;
    if (decision->base->command != NULL && decision->base->command->lacks_packages)
        return DOUBT_INSTALL_FAILED;
    if (same_cause && test->failure->cause == CAUSE_SANDBOX)
        return DOUBT_BOTH_NEED_SANDBOX;
    if (test_run_borrowed_dependencies(decision->base))
        return DOUBT_BASE_BORROWED_DEPENDENCIES;
    if (on_base == NULL || (*on_base->name == '\0' && *test->name != '\0'))
        return DOUBT_BASE_NOT_REACHED;
    return *on_base->name == '\0' ? DOUBT_BOTH_FAIL_AS_A_WHOLE : DOUBT_NONE;
}

static bool mostly_fails(const TestRun *run)
{
    return run->results->counts[OUTCOME_FAILED] > run->results->counts[OUTCOME_PASSED];
}

static Decision blame_change(Decision decision, const TestHistory *history)
{
    decision.doubt = doubt_about_change(&decision);
    decision.missing = decision.test->failure->subject;
    if (decision.doubt == DOUBT_NONE)
        decision.class = FAILURE_BROKEN;
    else if (history->is_final)
        decision.class = FAILURE_INCONCLUSIVE;
    return decision;
}

static bool fails_as_on_base(const Decision *decision, const TestHistory *history)
{
    const Failure *failure = decision->test->failure;
    const Failure *old = decision->on_base->failure;
    bool is_steady = false;
    FOR_EACH(const TestRun, rerun, history->alone) {
        const TestCase *again = look_up_reached(history, rerun);
        is_steady |=
            test_case_is(again, OUTCOME_FAILED) && text_equal(again->failure->text, failure->text);
        /* A failure that is another one in each run cannot be held against the change. */
        if (test_case_is(again, OUTCOME_FAILED) && !failure_is_within(failure, again->failure) &&
            (failure->kind == NULL || failure_is_within(again->failure, old)))
            return true;
    }
    return failure_is_within(failure, old) &&
           !(is_steady && failures_differ_in_input(failure, old));
}

static Decision blame_base(Decision decision, const TestHistory *history)
{
    decision.doubt = doubt_about_base(&decision);
    decision.missing = decision.on_base != NULL ? decision.on_base->failure->subject : NULL;
    /* A suite that mostly fails on the base is not working here, and so shows nothing. */
    if (decision.doubt == DOUBT_NONE && mostly_fails(history->base_together)) {
        if (history->base_whole == NULL)
            return ask_for(decision, NEXT_BASE_WHOLE);
        if (mostly_fails(history->base_whole)) {
            decision.doubt = DOUBT_BASE_MOSTLY_FAILS;
            decision.base = history->base_whole;
        }
    }
    if (decision.doubt != DOUBT_NONE)
        decision.class = FAILURE_INCONCLUSIVE;
    else
        decision.class =
            fails_as_on_base(&decision, history) ? FAILURE_PREEXISTING : FAILURE_DIFFERENT;
    return decision;
}

static Decision judge_flakiness(Decision decision, const TestHistory *history)
{
    enum { PERCENT = 100 };
    bool can_blame = history->samples > 0 && test_case_is(decision.on_base, OUTCOME_PASSED);
    decision.reruns = history->samples - can_blame;
    if (can_blame && history->alone->len < decision.reruns)
        return ask_for(decision, NEXT_ALONE);
    can_blame &=
        decision.failures > 1 && decision.failures * PERCENT >= decision.runs * OFTEN_PERCENT;

    const GPtrArray *on_base =
        decision.passes_alone ? history->base_reruns_together : history->base_reruns_alone;
    FOR_EACH(const TestRun, run, on_base)
        can_blame &= test_case_is(look_up_reached(history, run), OUTCOME_PASSED);
    decision.reruns = decision.runs * BASE_RUNS_PER_RUN;
    if (can_blame && on_base->len < decision.reruns)
        return ask_for(decision, NEXT_BASE_AGAIN);
    decision.class = can_blame ? FAILURE_MADE_FLAKY : FAILURE_FLAKY;
    return decision;
}

Decision test_classify(const TestHistory *history)
{
    /* What hit a limit would only hit it again. */
    bool hit_limit = test_run_limit(history->run) != NULL;
    Decision decision = {history->test,
                         .reruns = hit_limit && !history->narrowed ? 0 : history->retries};
    if (history->base_alone == NULL)
        return ask_for(decision, NEXT_ALONE);
    consult(&decision, history, history->base_alone);
    count_reruns(&decision, history, history->alone);

    /* Another test may be what breaks it, so only the runs together can call it flaky. */
    decision.passes_alone = history->narrowed && history->alone->len > 0 && decision.failures == 1;
    if (decision.passes_alone)
        count_reruns(&decision, history, history->together);
    if (decision.failures < decision.runs)
        return judge_flakiness(decision, history);
    if (decision.passes_alone && !hit_limit && history->together->len < history->retries)
        return ask_for(decision, NEXT_TOGETHER);

    bool renamed = history->renamed && decision.on_base == NULL;
    if (renamed || needs_base_together(&decision)) {
        if (!history->is_final)
            return decision;
        if (history->base_together == NULL)
            return ask_for(decision, NEXT_BASE_TOGETHER);
        consult_base_together(&decision, history, renamed);
    }
    return base_is_clear(&decision) ? blame_change(decision, history)
                                    : blame_base(decision, history);
}
