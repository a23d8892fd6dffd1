#include "checks/tests/behavior/search/explorer.h"

#include <math.h>

#include "checks/tests/behavior/search/seeds.h"
#include "checks/tests/behavior/search/tally.h"
#include "checks/tests/behavior/values/vary.h"
#include "gate/base/clock.h"

enum { BATCH = 48, CORPUS_LIMIT = 3000, TOURNAMENT = 3, REPEATS_LIMIT = 3000, SLOW_FACTOR = 5 };
/* How many more to try once there is something to show, and again for each subject with nothing. */
enum { AFTER_DIFFERENCE = 1500 };
enum {
    OWN_CONSTANTS_PERCENT = 75,
    DRIFT_PERCENT = 2,
    DRIFT_COST = 600,
    CUTS_LIMIT = 5,
    HANG_RESERVE_MS = 1500
};
#define MODEST_MAGNITUDE 5000.0

/* An input to vary. */
typedef struct {
    Experiment *experiment;
    size_t uses;
} Parent;

struct Explorer {
    Search *search;
    Causes *causes;
    GPtrArray *corpus; /* Parent */
    GTree *tried;      /* the keys of inputs */
    GTree *signatures;
    GTree *cuts;        /* for the name of a last step, how often it was cut off */
    GPtrArray *waiting; /* inputs that are yet to be tried */
    double magnitude_limit;
};

static void parent_free(void *data)
{
    experiment_unref(((Parent *)data)->experiment);
    g_free(data);
}

Explorer *explorer_new(Search *search, Causes *causes)
{
    const Explorer explorer = {search,
                               causes,
                               g_ptr_array_new_with_free_func(parent_free),
                               string_map_new(NULL),
                               string_map_new(NULL),
                               string_map_new(NULL),
                               g_ptr_array_new_with_free_func((GDestroyNotify)json_decref),
                               HUGE_VAL};
    return g_memdup2(&explorer, sizeof explorer);
}

void explorer_free(Explorer *explorer)
{
    g_ptr_array_unref(explorer->corpus);
    g_tree_unref(explorer->tried);
    g_tree_unref(explorer->signatures);
    g_tree_unref(explorer->cuts);
    g_ptr_array_unref(explorer->waiting);
    g_free(explorer);
}

static void note_cut(Explorer *self, const Experiment *experiment)
{
    const char *name = value_name(value_last(experiment->input));
    if (value_magnitude(experiment->input) > MODEST_MAGNITUDE)
        self->magnitude_limit = MODEST_MAGNITUDE;
    else
        string_map_tally(self->cuts, name);
}

/* Much happens where no probe is, as in a regular expression, and shows only in the result. */
static bool is_new_behavior(const Explorer *self, const Experiment *experiment, Likeness likeness)
{
    const json_t *head = experiment->answers[DRIVER_HEAD];
    const Value *result = answer_result(head);
    guint32 path = 0;
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side))
            path += (guint32)(json_integer_value(hit) * 2654435761U) >> 7;
    }
    g_autofree char *signature =
        g_strdup_printf("%u %d %.60s %.60s %.20s %d %u", path, likeness,
                        value_name(value_last(experiment->input)), answer_error(head),
                        value_tag(result), json_is_true(result) || json_number_value(result) > 0,
                        g_bit_storage(2 * (value_size(result) + json_string_length(result))));
    return string_map_add(self->signatures, signature);
}

static char *digest_input(const Value *input)
{
    g_autofree char *key = value_key(input);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
}

/* A driver leaves the rest of its inputs when one is cut off. */
static void put_back(const Explorer *self, const Experiment *experiment)
{
    g_autofree char *digest = digest_input(experiment->input);
    g_tree_remove(self->tried, digest);
    g_ptr_array_add(self->waiting, json_incref(experiment->input));
}

static void take(Explorer *self, const Experiment *experiment, bool is_seed)
{
    Search *search = self->search;
    Likeness likeness = search_judge(search, experiment);
    if (outcome_is_one_sided(experiment))
        search_doubt(search, experiment, "for some inputs, only one side's result can be read");
    if (tally_excuses_failure(search, experiment, likeness))
        return;
    if (likeness == LIKENESS_EARLIER)
        g_ptr_array_add(self->waiting, outcome_shorten(experiment, search->ignored_names));
    bool is_cut = answer_is(experiment->answers[DRIVER_HEAD], "hung") ||
                  answer_is(experiment->answers[DRIVER_BASE], "hung");
    if (is_cut)
        note_cut(self, experiment);
    bool is_intended = likeness_differs(likeness) && causes_is_intended(self->causes, experiment);
    /* A busy machine can make a hang, so that counts only once it is confirmed. */
    bool has_reached = likeness != LIKENESS_UNTRIED &&
                       tally_count(search, experiment, is_cut ? LIKENESS_CUT_OFF : likeness,
                                   is_intended && !is_cut);
    bool has_returned = answer_is(experiment->answers[DRIVER_HEAD], "returned") &&
                        answer_is(experiment->answers[DRIVER_BASE], "returned");
    if (is_seed && has_returned)
        pool_learn(search->material.pool, "", experiment->input);
    if (is_seed && !has_reached)
        tally_note_failure(search, experiment, likeness);
    if (has_reached && likeness_differs(likeness) && !is_intended)
        causes_add(self->causes, experiment);
    if (!has_reached || is_cut || self->corpus->len == CORPUS_LIMIT ||
        (likeness == LIKENESS_BOTH_CRASH && !is_seed))
        return;
    if (is_seed)
        search->limit_ms = CLAMP(SLOW_FACTOR * json_get_int(experiment->answers[DRIVER_BASE], "ms"),
                                 search->limit_ms, PATIENT_MS);
    if (is_new_behavior(self, experiment, likeness) || (is_seed && has_returned) ||
        (has_returned && material_chance(&search->material, DRIFT_PERCENT) &&
         value_cost(experiment->input) < DRIFT_COST))
        g_ptr_array_add(self->corpus,
                        g_memdup2(&(Parent){experiment_ref(experiment)}, sizeof(Parent)));
}

/* It counts as tried from now on. */
static bool is_untried(const Explorer *self, const Value *input)
{
    g_autofree char *digest = digest_input(input);
    return string_map_add(self->tried, digest);
}

/* An Experiment for each Seed, as far as the time reaches. */
static GPtrArray *try_seeds(const Explorer *self, const GPtrArray *seeds, gint64 deadline,
                            bool *is_whole)
{
    GPtrArray *all = experiments_new();
    for (size_t start = 0; *is_whole && start < seeds->len; start += BATCH) {
        GPtrArray *batch = experiments_new();
        for (size_t i = start; i < MIN(start + BATCH, seeds->len); i++)
            g_ptr_array_add(batch, experiment_new(json_incref(((Seed *)seeds->pdata[i])->input)));
        *is_whole = (start == 0 || clock_ms() < deadline) &&
                    drivers_try(self->search->drivers, batch, (Asking){PATIENT_MS, true});
        g_ptr_array_extend_and_steal(all, batch);
    }
    return all;
}

static void learn_from_test(const Explorer *self, const Seed *seed, const Experiment *experiment)
{
    Likeness likeness = search_judge(self->search, experiment);
    if (seed->is_pinned && (likeness_differs(likeness) || likeness == LIKENESS_EARLIER))
        causes_pin(self->causes, experiment);
    else if (seed->is_tested)
        tally_note_tested_call(self->search, experiment, likeness);
}

/* What tests say of a difference is known before any is taken. */
bool explorer_sow(Explorer *explorer, const GPtrArray *seeds, gint64 deadline)
{
    bool is_whole = true;
    for (int are_public = true; are_public >= false; are_public--) {
        bool are_needed = are_public || tally_needs_private_calls(explorer->search);
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        FOR_EACH(Seed, seed, seeds) {
            bool is_public = seeds_are_public(explorer->search, seed->input);
            if (are_needed && (is_public == are_public || (are_public && seed->is_pinned)))
                g_ptr_array_add(chosen, seed);
        }
        g_autoptr(GPtrArray) experiments = try_seeds(explorer, chosen, deadline, &is_whole);
        for (size_t i = 0; i < experiments->len; i++)
            learn_from_test(explorer, chosen->pdata[i], experiments->pdata[i]);
        FOR_EACH(const Experiment, experiment, experiments) {
            if (seeds_are_public(explorer->search, experiment->input) == are_public &&
                is_untried(explorer, experiment->input))
                take(explorer, experiment, true);
        }
    }
    return is_whole;
}

bool explorer_retry(Explorer *explorer, const json_t *kept, json_t *counts)
{
    g_autoptr(GPtrArray) experiments = experiments_new();
    FOR_EACH_ITEM(input, json_object_get(kept, "inputs")) {
        if (value_is_input(input))
            g_ptr_array_add(experiments, experiment_new(seeds_adopt(explorer->search, input)));
    }
    drivers_try(explorer->search->drivers, experiments, (Asking){PATIENT_MS, true});
    bool is_settled = experiments->len > 0;
    FOR_EACH(const Experiment, experiment, experiments) {
        Likeness likeness = search_judge(explorer->search, experiment);
        json_put_int(counts, "kept_tried",
                     json_get_int(counts, "kept_tried") + (likeness <= LIKENESS_EQUAL));
        json_put_int(counts, "kept_differing",
                     json_get_int(counts, "kept_differing") + likeness_differs(likeness));
        is_settled &= likeness == LIKENESS_EQUAL || likeness == LIKENESS_BOTH_CRASH ||
                      (likeness_differs(likeness) &&
                       (causes_is_intended(explorer->causes, experiment) ||
                        (json_get_bool(kept, "is_crash") && likeness != LIKENESS_CRASH)));
        if (is_untried(explorer, experiment->input))
            take(explorer, experiment, true);
    }
    return is_settled;
}

/* Higher for one that reaches what few others do, or a subject with changed lines yet to reach. */
static double promise_of(const Explorer *self, const Parent *parent)
{
    double promise = 0;
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(parent->experiment, side)) {
            const json_t *probe = search_probe(self->search, hit);
            if (probe == NULL)
                continue;
            double weight =
                (json_get_bool(probe, "is_changed")   ? 6
                 : json_get_bool(probe, "marks_path") ? 4
                                                      : 1) *
                (self->search->tallies[json_get_int(probe, "subject")].unreached_probes > 0 ? 3
                                                                                            : 1);
            promise = fmax(
                promise, weight / sqrt(1.0 + (double)self->search->hits[json_integer_value(hit)]));
        }
    }
    return promise * (answer_is(parent->experiment->answers[DRIVER_BASE], "returned") ? 3 : 1) /
           sqrt((10.0 + (double)parent->uses) *
                (200.0 + (double)value_cost(parent->experiment->input)));
}

static Parent *choose_parent(const Explorer *self)
{
    Parent *best = NULL;
    double greatest = -1;
    for (int i = 0; i < TOURNAMENT; i++) {
        Parent *parent =
            self->corpus->pdata[material_pick(&self->search->material, self->corpus->len)];
        double promise = promise_of(self, parent);
        best = promise > greatest ? parent : best;
        greatest = fmax(promise, greatest);
    }
    return best;
}

/* Mostly with the constants of a subject that it runs, so that many subjects do not dilute them. */
static Value *vary_parent(const Search *search, Parent *parent)
{
    Material material = search->material;
    const json_t *probe = search_probe(
        search, material_pick_from(&material, experiment_hits(parent->experiment, DRIVER_HEAD)));
    if (probe != NULL && material_chance(&material, OWN_CONSTANTS_PERCENT))
        material_use_constants(&material, json_array_get(search_list(search, "constants"),
                                                         json_get_int(probe, "subject")));
    parent->uses++;
    return vary_input(&material, parent->experiment->input);
}

/* Takes `input`. What is often cut off would use up all the time. */
static bool offer(const Explorer *self, GPtrArray *experiments, Value *taken)
{
    g_autoptr(Value) input = taken;
    bool is_taken =
        GPOINTER_TO_SIZE(g_tree_lookup(self->cuts, value_name(value_last(input)))) < CUTS_LIMIT &&
        value_magnitude(input) <= self->magnitude_limit && value_is_input(input) &&
        is_untried(self, input);
    if (is_taken)
        g_ptr_array_add(experiments, experiment_new(g_steal_pointer(&input)));
    return is_taken;
}

void explorer_vary(Explorer *explorer, size_t count, gint64 deadline)
{
    Search *search = explorer->search;
    size_t repeats = 0;
    do {
        g_autoptr(GPtrArray) experiments = experiments_new();
        while (explorer->waiting->len > 0 && experiments->len < BATCH)
            offer(explorer, experiments, g_ptr_array_steal_index_fast(explorer->waiting, 0));
        while (explorer->corpus->len > 0 && experiments->len < MIN(BATCH, count) &&
               repeats < REPEATS_LIMIT) {
            repeats = offer(explorer, experiments, vary_parent(search, choose_parent(explorer)))
                          ? 0
                          : repeats + 1;
        }
        bool can_go_on = experiments->len > 0 &&
                         drivers_try(search->drivers, experiments, (Asking){search->limit_ms});
        FOR_EACH(const Experiment, experiment, experiments) {
            bool was_made = experiment->answers[DRIVER_HEAD] != NULL &&
                            experiment->answers[DRIVER_BASE] != NULL;
            if (was_made)
                take(explorer, experiment, false);
            else
                put_back(explorer, experiment);
            count -= was_made && count > 0;
        }
        count = can_go_on ? count : 0;
        if (causes_are_known(explorer->causes))
            count = MIN(count, AFTER_DIFFERENCE * (1 + tally_count_agreeing(search)));
    } while (count > 0 &&
             clock_ms() < deadline - (causes_have_hang(explorer->causes) ? HANG_RESERVE_MS : 0));
}
