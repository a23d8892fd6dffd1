#include "checks/tests/behavior/search/explorer.h"

#include <math.h>

#include "checks/tests/behavior/search/seeds.h"
#include "checks/tests/behavior/values/vary.h"
#include "gate/base/clock.h"

enum { BATCH = 48, CORPUS_LIMIT = 3000, TOURNAMENT = 3, REPEATS_LIMIT = 3000, SLOW_FACTOR = 5 };
/* How many more to try once there is something to show. */
enum { AFTER_DIFFERENCE = 1500 };
enum { DRIFT_PERCENT = 2, DRIFT_COST = 600, CUTS_LIMIT = 5, HANG_RESERVE_MS = 1500 };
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
    size_t *hits;       /* for each probe number, how many compared inputs reached it */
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
    const json_t *probes = search_list(search, "probes");
    FOR_EACH_ITEM(probe, probes) {
        Tally *tally = &search->tallies[json_get_int(probe, "subject")];
        tally->unreached_probes = tally->changed_probes += json_get_bool(probe, "is_changed");
    }
    const Explorer explorer = {search,
                               causes,
                               g_ptr_array_new_with_free_func(parent_free),
                               string_map_new(NULL),
                               string_map_new(NULL),
                               string_map_new(NULL),
                               g_new0(size_t, json_array_size(probes) + 1),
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
    g_free(explorer->hits);
    g_ptr_array_unref(explorer->waiting);
    g_free(explorer);
}

enum { ON_HEAD = 1 << DRIVER_HEAD, ON_BASE = 1 << DRIVER_BASE, IN_CHANGE = 4 };

/* For each subject, where the experiment ran it. */
static guint8 *find_reach(const Search *search, const Experiment *experiment)
{
    guint8 *reach = g_new0(guint8, search_subject_count(search));
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            const json_t *probe = search_probe(search, hit);
            if (probe != NULL)
                reach[json_get_int(probe, "subject")] |=
                    (json_get_bool(probe, "is_base") ? ON_BASE : ON_HEAD) |
                    (json_get_bool(probe, "is_changed") ? IN_CHANGE : 0);
        }
    }
    return reach;
}

static void count_hits(const Explorer *self, const Experiment *experiment)
{
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            const json_t *probe = search_probe(self->search, hit);
            if (probe != NULL && self->hits[json_integer_value(hit)]++ == 0 &&
                json_get_bool(probe, "is_changed"))
                self->search->tallies[json_get_int(probe, "subject")].unreached_probes--;
        }
    }
}

static const char *describe_gap(Likeness likeness)
{
    return likeness == LIKENESS_OPAQUE       ? "its result is nothing that gate can look into"
           : likeness == LIKENESS_CUT_OFF    ? "its calls take too long"
           : likeness == LIKENESS_BOTH_CRASH ? "its calls crash on both sides"
                                             : "no generated input reaches its changed lines";
}

/* Whether it ran any subject. To agree, an input must have run each side's own code. */
static bool count(const Explorer *self, const Experiment *experiment, Likeness likeness,
                  bool is_intended)
{
    const Search *search = self->search;
    g_autofree guint8 *reach = find_reach(search, experiment);
    bool is_public = seeds_are_public(search, experiment->input);
    bool has_reached = false;
    for (size_t i = 0; i < search_subject_count(search); i++) {
        Tally *tally = &search->tallies[i];
        if (!is_public &&
            (tally->is_entered ||
             json_get_bool(json_array_get(search_list(search, "subjects"), i), "is_added")))
            continue;
        bool is_in_change =
            (reach[i] & IN_CHANGE) != 0 || (reach[i] != 0 && tally->changed_probes == 0);
        bool agrees =
            likeness == LIKENESS_EQUAL && (reach[i] & ON_HEAD) != 0 && (reach[i] & ON_BASE) != 0;
        has_reached |= reach[i] != 0;
        tally->is_entered |= is_public && reach[i] != 0 && likeness <= LIKENESS_EQUAL;
        tally->inputs += is_in_change && (agrees || likeness_differs(likeness));
        tally->differing += is_in_change && likeness_differs(likeness);
        tally->intended += is_in_change && is_intended;
        if (reach[i] != 0)
            search_note_gap(search, i,
                            is_in_change && likeness > LIKENESS_EARLIER ? GAP_NO_OUTCOME
                                                                        : GAP_NOT_REACHED,
                            describe_gap(is_in_change ? likeness : LIKENESS_EQUAL));
    }
    if (likeness <= LIKENESS_EQUAL)
        count_hits(self, experiment);
    return has_reached;
}

static void note_failure(const Explorer *self, const Experiment *experiment, Likeness likeness)
{
    const json_t *entry = seeds_find_entry(self->search, value_last(experiment->input));
    for (int side = 0; side < DRIVER_COUNT; side++) {
        const char *message = answer_is(experiment->answers[side], "unfit")
                                  ? json_get_text(experiment->answers[side], "message")
                                  : NULL;
        g_autofree char *reason =
            message != NULL ? g_strconcat(side == DRIVER_BASE ? "on the base, " : "", message, NULL)
                            : NULL;
        if (reason != NULL)
            seeds_note_gap(self->search, entry, GAP_CALL_FAILS, reason);
    }
    if (likeness != LIKENESS_UNTRIED)
        seeds_note_gap(self->search, entry, GAP_NOT_REACHED, describe_gap(likeness));
}

static void note_cut(Explorer *self, const Experiment *experiment)
{
    const char *name = value_name(value_last(experiment->input));
    if (value_magnitude(experiment->input) > MODEST_MAGNITUDE)
        self->magnitude_limit = MODEST_MAGNITUDE;
    else
        string_map_put(self->cuts, name,
                       GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_tree_lookup(self->cuts, name)) + 1));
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
    if (likeness == LIKENESS_EARLIER)
        g_ptr_array_add(self->waiting, outcome_shorten(experiment, search->private_fields));
    bool is_cut = answer_is(experiment->answers[DRIVER_HEAD], "hung") ||
                  answer_is(experiment->answers[DRIVER_BASE], "hung");
    if (is_cut)
        note_cut(self, experiment);
    bool is_intended = likeness_differs(likeness) && causes_is_intended(self->causes, experiment);
    /* A busy machine can make a hang, so that counts only once it is confirmed. */
    bool has_reached =
        likeness != LIKENESS_UNTRIED &&
        count(self, experiment, is_cut ? LIKENESS_CUT_OFF : likeness, is_intended && !is_cut);
    bool has_returned = answer_is(experiment->answers[DRIVER_HEAD], "returned") &&
                        answer_is(experiment->answers[DRIVER_BASE], "returned");
    if (is_seed && has_returned)
        pool_learn(search->material.pool, "", experiment->input);
    if (is_seed && !has_reached)
        note_failure(self, experiment, likeness);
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

/* Takes `input`. False if it has been tried. */
static bool add_experiment(const Explorer *self, GPtrArray *experiments, Value *input)
{
    g_autoptr(Experiment) experiment = experiment_new(input);
    g_autofree char *digest = digest_input(input);
    bool is_new = string_map_add(self->tried, digest);
    if (is_new)
        g_ptr_array_add(experiments, g_steal_pointer(&experiment));
    return is_new;
}

/* Private functions are called themselves only for a subject that nothing public leads to. */
static bool needs_private_calls(const Search *search)
{
    for (size_t i = 0; i < search_subject_count(search); i++) {
        if (!search->tallies[i].is_entered &&
            !json_get_bool(json_array_get(search_list(search, "subjects"), i), "is_added"))
            return true;
    }
    return false;
}

typedef enum { SEEDS_PINNED, SEEDS_PUBLIC, SEEDS_PRIVATE } SeedTurn;

static bool try_seeds(Explorer *self, const GPtrArray *all, SeedTurn turn, gint64 deadline)
{
    for (size_t start = 0; start < all->len; start += BATCH) {
        g_autoptr(GPtrArray) experiments = experiments_new();
        for (size_t i = start; i < MIN(start + BATCH, all->len); i++) {
            Value *input = json_incref(((Seed *)all->pdata[i])->input);
            if (turn == SEEDS_PINNED)
                g_ptr_array_add(experiments, experiment_new(input));
            else
                add_experiment(self, experiments, input);
        }
        bool is_whole = (start == 0 || clock_ms() < deadline) &&
                        drivers_try(self->search->drivers, experiments, (Asking){PATIENT_MS, true});
        FOR_EACH(const Experiment, experiment, experiments) {
            Likeness likeness = search_judge(self->search, experiment);
            if (turn != SEEDS_PINNED)
                take(self, experiment, true);
            else if (likeness_differs(likeness) || likeness == LIKENESS_EARLIER)
                causes_pin(self->causes, experiment);
        }
        if (!is_whole)
            return false;
    }
    return true;
}

bool explorer_sow(Explorer *explorer, const GPtrArray *seeds, gint64 deadline)
{
    bool is_whole = true;
    for (SeedTurn turn = SEEDS_PINNED; turn <= SEEDS_PRIVATE; turn++) {
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        FOR_EACH(Seed, seed, seeds) {
            bool is_public = seeds_are_public(explorer->search, seed->input);
            if (turn == SEEDS_PINNED   ? seed->is_pinned
                : turn == SEEDS_PUBLIC ? is_public
                                       : !is_public && needs_private_calls(explorer->search))
                g_ptr_array_add(chosen, seed);
        }
        is_whole &= try_seeds(explorer, chosen, turn, deadline);
    }
    return is_whole;
}

size_t explorer_retry(Explorer *explorer, const json_t *kept, size_t *differing)
{
    g_autoptr(GPtrArray) experiments = experiments_new();
    FOR_EACH_ITEM(input, kept)
        g_ptr_array_add(experiments, experiment_new(seeds_adopt(explorer->search, input)));
    drivers_try(explorer->search->drivers, experiments, (Asking){PATIENT_MS, true});
    size_t compared = 0;
    FOR_EACH(const Experiment, experiment, experiments) {
        Likeness likeness = search_judge(explorer->search, experiment);
        compared += likeness <= LIKENESS_EQUAL;
        *differing += likeness_differs(likeness);
        take(explorer, experiment, true);
    }
    return compared;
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
                (json_get_bool(probe, "is_changed") ? 6 : 1) *
                (self->search->tallies[json_get_int(probe, "subject")].unreached_probes > 0 ? 3
                                                                                            : 1);
            promise =
                fmax(promise, weight / sqrt(1.0 + (double)self->hits[json_integer_value(hit)]));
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

/* Takes `input`. What is often cut off would use up all the time. */
static bool offer(const Explorer *self, GPtrArray *experiments, Value *taken)
{
    g_autoptr(Value) input = taken;
    return GPOINTER_TO_SIZE(g_tree_lookup(self->cuts, value_name(value_last(input)))) <
               CUTS_LIMIT &&
           value_magnitude(input) <= self->magnitude_limit &&
           add_experiment(self, experiments, json_incref(input));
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
            Parent *parent = choose_parent(explorer);
            parent->uses++;
            repeats = offer(explorer, experiments,
                            vary_input(&search->material, parent->experiment->input))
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
            count = MIN(count, AFTER_DIFFERENCE);
    } while (count > 0 &&
             clock_ms() < deadline - (causes_have_hang(explorer->causes) ? HANG_RESERVE_MS : 0));
}

size_t explorer_count_unreached(const Explorer *explorer, size_t subject)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    const json_t *probes = search_list(explorer->search, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (json_get_int(probe, "subject") == (json_int_t)subject &&
            json_get_bool(probe, "is_changed") && !json_get_bool(probe, "is_base") &&
            explorer->hits[i + 1] == 0)
            g_hash_table_add(lines, GINT_TO_POINTER(json_get_int(probe, "line")));
    }
    return g_hash_table_size(lines);
}
