#include "stages/tests/strength/mutation.h"

#include "gate/base/clock.h"
#include "stages/tests/strength/trials.h"

/* Most mutants fall to the first few tests. */
enum { FIRST_TESTS = 8, ATTEMPTS_LIMIT = 8, CONTROL_FAILURES_LIMIT = 3 };
/* The parts of the budget and of the suite's time that one trial is worth. */
enum { FIRST_BUDGET_SHARE = 4, LATER_BUDGET_SHARE = 12, LATER_SUITE_SHARE = 4 };

typedef struct {
    const Site *site;
    bool is_chosen, is_cut, always_stops;
    unsigned attempts, accusations;
    char *kind;         /* of what it changed, once it has taken effect */
    GHashTable *passed; /* the TracedTest that did so with it */
    Trial *accusation;  /* one that failed or was stopped, until that has been tried again */
    GPtrArray *killers; /* TracedTest that failed both times */
} Candidate;

struct Mutation {
    Bench bench;
    GPtrArray *candidates; /* in the order in which the budget takes them */
    GHashTable *by_site;
    guint64 chosen, spent_ms;
};

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->kind);
    g_hash_table_unref(candidate->passed);
    g_clear_pointer(&candidate->accusation, trial_free);
    g_ptr_array_unref(candidate->killers);
    g_free(candidate);
}

/* Each function's first mutant comes before any function's second. */
Mutation *mutation_new(ProbedTree *tree, Traces *traces)
{
    Mutation *mutation = g_new(Mutation, 1);
    *mutation = (Mutation){{tree, traces},
                           g_ptr_array_new_with_free_func(candidate_free),
                           g_hash_table_new(NULL, NULL)};
    for (size_t turn = 0, before = -1; before != mutation->candidates->len; turn++) {
        before = mutation->candidates->len;
        FOR_EACH(const ChangedFunction, function, tree->logic->functions) {
            Site *site = list_at(function->mutants, turn);
            if (site == NULL)
                continue;
            Candidate *candidate = g_new(Candidate, 1);
            *candidate = (Candidate){site, .passed = g_hash_table_new(NULL, NULL),
                                     .killers = g_ptr_array_new()};
            g_ptr_array_add(mutation->candidates, candidate);
            g_hash_table_insert(mutation->by_site, site, candidate);
        }
    }
    return mutation;
}

void mutation_free(Mutation *mutation)
{
    g_ptr_array_unref(mutation->candidates);
    g_hash_table_unref(mutation->by_site);
    g_free(mutation);
}

static bool is_reached(const Mutation *mutation, const Candidate *candidate)
{
    return probed_tree_has(mutation->bench.tree, candidate->site->probe) &&
           traces_have(mutation->bench.traces, candidate->site->probe);
}

static bool is_killed(const Candidate *candidate)
{
    FOR_EACH(const TracedTest, test, candidate->killers) {
        if (traced_test_can_kill(test))
            return true;
    }
    return candidate->always_stops;
}

/* The tests that could yet kill it. */
static GPtrArray *untried_tests(const Mutation *mutation, const Candidate *candidate)
{
    g_autoptr(GPtrArray) all = traces_tests(mutation->bench.traces, candidate->site->probe, true);
    GPtrArray *untried = g_ptr_array_new();
    FOR_EACH(TracedTest, test, all) {
        if (traced_test_can_kill(test) && !g_hash_table_contains(candidate->passed, test))
            g_ptr_array_add(untried, test);
    }
    return untried;
}

/* At first the change's own tests, or else a few. */
static GPtrArray *next_tests(const Mutation *mutation, const Candidate *candidate)
{
    g_autoptr(GPtrArray) untried = untried_tests(mutation, candidate);
    const Invocation *invocation = mutation->bench.tree->logic->invocation;
    bool takes_few = candidate->attempts == 0 && untried->len > FIRST_TESTS &&
                     (invocation->selectable || invocation->runner->selects_names);
    bool has_touched = false;
    FOR_EACH(const TracedTest, test, untried)
        has_touched |= test->is_touched;
    GPtrArray *next = g_ptr_array_new();
    FOR_EACH(TracedTest, test, untried) {
        if (test->control_failures < CONTROL_FAILURES_LIMIT &&
            (!takes_few || (has_touched ? test->is_touched : next->len < FIRST_TESTS)))
            g_ptr_array_add(next, test);
    }
    return next;
}

/* A test kills only if it fails twice with the mutant in effect. Failing once makes it flaky. */
static void weigh(Candidate *candidate, const Trial *trial)
{
    GHashTableIter each;
    void *key, *passed, *passed_before;
    for (g_hash_table_iter_init(&each, trial->outcomes);
         g_hash_table_iter_next(&each, &key, &passed);) {
        TracedTest *test = key;
        bool is_accused = candidate->accusation != NULL &&
                          candidate->accusation->is_shared == trial->is_shared &&
                          g_hash_table_lookup_extended(candidate->accusation->outcomes, test, NULL,
                                                       &passed_before) &&
                          !passed_before;
        test->is_flaky |= passed ? is_accused : trial->kind == NULL;
        if (passed)
            g_hash_table_add(candidate->passed, test);
        else if (is_accused)
            g_ptr_array_add(candidate->killers, test);
    }
}

/* That may have been the doing of a busy machine, or of another mutant in its process. */
static bool was_just_stopped(const Candidate *candidate)
{
    return candidate->accusation != NULL && candidate->accusation->end == TRIAL_STOPPED;
}

/* Takes `trial`. */
static void learn(Candidate *candidate, Trial *trial)
{
    candidate->attempts += trial->end != TRIAL_POSTPONED;
    candidate->is_cut |= trial->end == TRIAL_CUT;
    if (trial->outcomes == NULL) {
        trial_free(trial);
        return;
    }
    bool stopped = trial->end == TRIAL_STOPPED && trial->kind != NULL;
    candidate->always_stops = stopped && was_just_stopped(candidate);
    weigh(candidate, trial);
    g_clear_pointer(&candidate->accusation, trial_free);
    if (trial->kind != NULL)
        text_set(&candidate->kind, trial->kind);
    if ((stopped || trial_has_failure(trial)) && !is_killed(candidate)) {
        candidate->accusation = trial;
        candidate->accusations++;
    } else {
        trial_free(trial);
    }
}

/* The cheap rounds come first, so that the budget cuts what is slow. */
typedef enum { ROUND_CONFIRM, ROUND_FIRST, ROUND_LATER, ROUND_COUNT } Round;

static Round round_of(const Candidate *candidate)
{
    return candidate->accusation != NULL ? ROUND_CONFIRM
           : candidate->attempts == 0    ? ROUND_FIRST
                                         : ROUND_LATER;
}

/* Whether it had anything to try. */
static bool run_round(Mutation *mutation, Round round)
{
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    FOR_EACH(Candidate, candidate, mutation->candidates) {
        if (!candidate->is_chosen || candidate->is_cut || round_of(candidate) != round ||
            candidate->attempts >= ATTEMPTS_LIMIT || is_killed(candidate))
            continue;
        g_autoptr(GPtrArray) tests = round == ROUND_CONFIRM
                                         ? g_ptr_array_ref(candidate->accusation->tests)
                                         : next_tests(mutation, candidate);
        if (tests->len == 0)
            continue;
        g_ptr_array_add(tried, candidate);
        Trial *trial = trial_new(candidate->site->probe, g_steal_pointer(&tests));
        /* In a random order, another test may be the first to fail each time. */
        trial->may_bail = candidate->accusations < 2;
        trial->needs_process = was_just_stopped(candidate) ||
                               (round == ROUND_CONFIRM && !candidate->accusation->is_shared);
        g_ptr_array_add(trials, trial);
    }
    trials_run(&mutation->bench, trials, round == ROUND_CONFIRM);
    for (size_t i = 0; i < tried->len; i++)
        learn(tried->pdata[i], trials->pdata[i]);
    return tried->len > 0;
}

void mutation_run(Mutation *mutation, guint64 traced_ms)
{
    Bench *bench = &mutation->bench;
    const StrengthSettings *budget = &bench->tree->suite->run->policy->strength;
    FOR_EACH(Candidate, candidate, mutation->candidates) {
        if (!candidate->is_chosen && mutation->chosen < budget->mutants &&
            is_reached(mutation, candidate)) {
            candidate->is_chosen = true;
            mutation->chosen++;
        }
    }
    gint64 start_ms = clock_ms();
    bench->deadline_ms = start_ms + (gint64)budget->time_ms - (gint64)mutation->spent_ms;
    for (Round round = 0; round < ROUND_COUNT;) {
        bench->allowance_ms = round == ROUND_LATER ? MAX(budget->time_ms / LATER_BUDGET_SHARE,
                                                         traced_ms / LATER_SUITE_SHARE)
                                                   : budget->time_ms / FIRST_BUDGET_SHARE;
        round = run_round(mutation, round) ? 0 : round + 1;
    }
    mutation->spent_ms += clock_ms() - start_ms;
}

MutantState mutation_state(const Mutation *mutation, const Site *site)
{
    const Candidate *candidate = g_hash_table_lookup(mutation->by_site, site);
    if (!is_reached(mutation, candidate))
        return MUTANT_UNREACHED;
    if (is_killed(candidate))
        return MUTANT_KILLED;
    if (!candidate->is_chosen || candidate->is_cut)
        return MUTANT_CUT;
    g_autoptr(GPtrArray) untried = untried_tests(mutation, candidate);
    return untried->len == 0 && candidate->kind != NULL && g_hash_table_size(candidate->passed) > 0
               ? MUTANT_SURVIVED
               : MUTANT_UNDECIDED;
}

const char *mutation_diff(const Mutation *mutation, const Site *site)
{
    const Candidate *candidate = g_hash_table_lookup(mutation->by_site, site);
    return json_get_text(site->diffs, candidate->kind) ?: json_get_text(site->diffs, "");
}
