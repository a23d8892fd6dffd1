#include "checks/tests/behavior/search/causes.h"

#include "checks/tests/behavior/search/seeds.h"
#include "checks/tests/behavior/values/shrink.h"
#include "gate/base/clock.h"

enum { CAUSES_LIMIT = 400, SAMPLES_LIMIT = 6, CHOSEN_LIMIT = 10 };
enum { SHRINK_ROUNDS = 60, SHRINK_CANDIDATES = 200, SHRINK_BATCH = 25, HANG_SHRINKS = 4 };
enum { REPEATS = 5, CONFIRM_MS = 250 };

/* For each probe number, whether an experiment reached it. */
typedef guint8 Path;

/* What the calls that changed tests ask for run through. Both are NULL until there is one. */
typedef struct {
    Path *any;
    Path *avoided; /* by one of them, in a subject that it ran */
} Pins;

struct Causes {
    Search *search;
    size_t path_size;
    GTree *by_key;
    Pins pins, crash_pins;
};

static void cause_free(void *data)
{
    g_ptr_array_unref(((Difference *)data)->samples);
    g_free(data);
}

Causes *causes_new(Search *search)
{
    const Causes causes = {search, json_array_size(search_list(search, "probes")) + 1,
                           string_map_new(cause_free)};
    return g_memdup2(&causes, sizeof causes);
}

void causes_free(Causes *causes)
{
    g_tree_unref(causes->by_key);
    g_free(causes->pins.any);
    g_free(causes->pins.avoided);
    g_free(causes->crash_pins.any);
    g_free(causes->crash_pins.avoided);
    g_free(causes);
}

/* Of the probes that have `flag`. */
static Path *add_to_path(const Causes *causes, Path *known, const Experiment *experiment,
                         const char *flag)
{
    Path *path = known ?: g_new0(Path, causes->path_size);
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            if (json_get_bool(search_probe(causes->search, hit), flag))
                path[json_integer_value(hit)] = true;
        }
    }
    return path;
}

static bool is_within(const Causes *causes, const Path *part, const Path *whole)
{
    for (size_t i = 0; i < causes->path_size; i++) {
        if (part[i] && !whole[i])
            return false;
    }
    return true;
}

static size_t subject_of(const Causes *causes, size_t probe)
{
    return json_get_int(json_array_get(search_list(causes->search, "probes"), probe - 1),
                        "subject");
}

/* For each subject, whether the path has a probe of it. */
static guint8 *find_subjects(const Causes *causes, const Path *path)
{
    guint8 *subjects = g_new0(guint8, search_subject_count(causes->search) + 1);
    for (size_t i = 1; i < causes->path_size; i++)
        subjects[subject_of(causes, i)] |= path[i];
    return subjects;
}

static void pin(const Causes *causes, Pins *pins, const Experiment *experiment)
{
    g_autofree Path *path = add_to_path(causes, NULL, experiment, "marks_path");
    g_autofree guint8 *subjects = find_subjects(causes, path);
    pins->any = add_to_path(causes, pins->any, experiment, "marks_path");
    pins->avoided = pins->avoided ?: g_new0(Path, causes->path_size);
    for (size_t i = 1; i < causes->path_size; i++)
        pins->avoided[i] |= subjects[subject_of(causes, i)] && !path[i];
}

void causes_pin(Causes *causes, const Experiment *experiment)
{
    pin(causes, &causes->pins, experiment);
    if (search_judge(causes->search, experiment) == LIKENESS_CRASH)
        pin(causes, &causes->crash_pins, experiment);
}

/* A crash leaves a path part of the way, and no test that returns has asked for that. */
bool causes_is_intended(const Causes *causes, const Experiment *experiment)
{
    const Pins *pins = search_judge(causes->search, experiment) == LIKENESS_CRASH
                           ? &causes->crash_pins
                           : &causes->pins;
    if (pins->any == NULL)
        return false;
    g_autofree Path *path = add_to_path(causes, NULL, experiment, "marks_path");
    g_autofree guint8 *subjects = find_subjects(causes, path);
    for (size_t i = 1; i < causes->path_size; i++) {
        if (subjects[subject_of(causes, i)] && !path[i] && !pins->avoided[i] &&
            json_get_bool(json_array_get(search_list(causes->search, "probes"), i - 1),
                          "is_new_branch"))
            return false;
    }
    return is_within(causes, path, pins->any);
}

/* The last changed line that it reached on the head, else on the base, else any line. A new
 * function is blamed only for want of an edited one. */
static const json_t *find_place(const Search *search, const Experiment *experiment)
{
    const json_t *place = NULL;
    int best = 0;
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            const json_t *probe = search_probe(search, hit);
            const json_t *subject = search_subject(search, json_get_int(probe, "subject"));
            int rank = probe == NULL
                           ? -1
                           : 4 * !json_get_bool(subject, "is_added") +
                                 2 * json_get_bool(probe, "is_changed") + (side == DRIVER_HEAD);
            place = rank >= best ? probe : place;
            best = MAX(rank, best);
        }
    }
    return place;
}

static void locate(const Causes *causes, Difference *cause, const Experiment *experiment)
{
    const json_t *place = find_place(causes->search, experiment);
    cause->likeness = search_judge(causes->search, experiment);
    cause->subject = json_get_int(place, "subject");
    cause->line = json_get_bool(place, "is_changed") ? json_get_int(place, "line") : 0;
    cause->is_public = seeds_are_public(causes->search, experiment->input);
}

static void add_sample(Difference *cause, const Experiment *experiment)
{
    size_t cost = value_cost(experiment->input);
    size_t index = cause->samples->len;
    while (index > 0 && value_cost(((Experiment *)cause->samples->pdata[index - 1])->input) > cost)
        index--;
    g_ptr_array_insert(cause->samples, (int)index, experiment_ref(experiment));
    g_ptr_array_set_size(cause->samples, (int)MIN(cause->samples->len, SAMPLES_LIMIT));
}

void causes_add(Causes *causes, const Experiment *experiment)
{
    Difference found = {0};
    locate(causes, &found, experiment);
    g_autofree Path *path = add_to_path(causes, NULL, experiment, "marks_path");
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, path, causes->path_size);
    g_autofree char *key =
        g_strdup_printf("%d %d %zu %.80s %s", found.likeness, found.is_public, found.subject,
                        answer_error(experiment->answers[DRIVER_HEAD]),
                        g_tree_nnodes(causes->by_key) < CAUSES_LIMIT ? digest : "");
    if (!string_map_has(causes->by_key, key)) {
        found.samples = experiments_new();
        string_map_put(causes->by_key, key, g_memdup2(&found, sizeof found));
    }
    add_sample(g_tree_lookup(causes->by_key, key), experiment);
}

bool causes_are_known(const Causes *causes)
{
    return g_tree_nnodes(causes->by_key) > 0;
}

bool causes_have_hang(const Causes *causes)
{
    FOR_EACH_NODE(node, causes->by_key) {
        if (difference_hangs(g_tree_node_value(node)))
            return true;
    }
    return false;
}

static bool shows_the_same(const Causes *causes, const Difference *cause,
                           const Experiment *experiment)
{
    return difference_is_like(causes->search, cause, experiment) &&
           find_place(causes->search, experiment) != NULL &&
           !causes_is_intended(causes, experiment);
}

/* Takes `taken`, a list of inputs. False if none of them shows it. */
static bool take_simpler(const Causes *causes, Difference *cause, GPtrArray *taken, gint64 deadline)
{
    g_autoptr(GPtrArray) candidates = taken;
    for (size_t start = 0; start < candidates->len && clock_ms() < deadline;
         start += SHRINK_BATCH) {
        g_autoptr(GPtrArray) experiments = experiments_new();
        for (size_t i = start; i < MIN(start + SHRINK_BATCH, candidates->len); i++)
            g_ptr_array_add(experiments, experiment_new(json_incref(candidates->pdata[i])));
        drivers_try(causes->search->drivers, experiments, (Asking){causes->search->limit_ms});
        FOR_EACH(const Experiment, experiment, experiments) {
            if (!shows_the_same(causes, cause, experiment))
                continue;
            g_ptr_array_remove_index(cause->samples, 0);
            g_ptr_array_insert(cause->samples, 0, experiment_ref(experiment));
            locate(causes, cause, experiment);
            return true;
        }
    }
    return false;
}

static void shrink(const Causes *causes, Difference *cause, gint64 deadline)
{
    /* The unshrunk input stays too: it shows better whether only an order differs. */
    g_ptr_array_insert(cause->samples, 0, experiment_ref(difference_witness(cause)));
    int rounds = difference_hangs(cause) ? HANG_SHRINKS : SHRINK_ROUNDS;
    while (rounds-- > 0 &&
           take_simpler(causes, cause,
                        shrink_candidates(difference_witness(cause)->input, SHRINK_CANDIDATES),
                        deadline))
        continue;
    Pool *pool = causes->search->material.pool;
    while (rounds-- > 0 &&
           take_simpler(causes, cause, shrink_to_usual(pool, difference_witness(cause)->input),
                        deadline))
        continue;
}

/* Whether it ends at the same changed line as one that is chosen; or, being of the same kind, runs
 * through all the changed lines of that, or the reverse. */
static bool is_shown_by(const Causes *causes, const Difference *cause, const GPtrArray *chosen)
{
    g_autofree Path *own = add_to_path(causes, NULL, difference_witness(cause), "is_changed");
    FOR_EACH(const Difference, other, chosen) {
        g_autofree Path *path = add_to_path(causes, NULL, difference_witness(other), "is_changed");
        bool is_crash = cause->likeness == LIKENESS_CRASH;
        bool is_alike = is_crash == (other->likeness == LIKENESS_CRASH) ||
                        cause->likeness >= LIKENESS_OTHER_ERROR;
        bool is_in_place = cause->subject == other->subject && cause->line == other->line;
        bool overlaps =
            (cause->subject == other->subject || (cause->line > 0 && other->line > 0)) &&
            (is_within(causes, own, path) || is_within(causes, path, own));
        if (is_alike ? is_in_place || overlaps : is_in_place && !is_crash)
            return true;
    }
    return false;
}

static int compare_causes(const void *left, const void *right)
{
    const Difference *one = *(Difference *const *)left;
    const Difference *other = *(Difference *const *)right;
    return THREE_WAY(other->is_public, one->is_public)
               ?: THREE_WAY(one->likeness, other->likeness)
               ?: THREE_WAY(value_cost(difference_witness(one)->input), value_cost(difference_witness(other)->input));
}

/* What already varies within one process must not use up the time, or hide what does not. */
static GPtrArray *choose(const Causes *causes, gint64 deadline)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH_NODE(node, causes->by_key)
        g_ptr_array_add(all, g_tree_node_value(node));
    g_ptr_array_sort(all, compare_causes);
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH(Difference, cause, all) {
        if (chosen->len == CHOSEN_LIMIT || is_shown_by(causes, cause, chosen))
            continue;
        if (!difference_hangs(cause) && clock_ms() < deadline &&
            confirm(causes->search, cause, 1) == VARIED) {
            confirm_doubt(causes->search, cause, VARIED);
            continue;
        }
        shrink(causes, cause, deadline);
        if (!is_shown_by(causes, cause, chosen))
            g_ptr_array_add(chosen, cause);
    }
    return chosen;
}

GPtrArray *causes_settle(Causes *causes, gint64 restart_ms)
{
    const Search *search = causes->search;
    gint64 deadline =
        search->deadline - (causes_have_hang(causes) ? confirm_hang_ms(search) + CONFIRM_MS : 0);
    g_autoptr(GPtrArray) chosen = choose(causes, deadline - restart_ms - CONFIRM_MS);
    bool is_fresh =
        chosen->len > 0 && clock_ms() + restart_ms < deadline && drivers_restart(search->drivers);
    GPtrArray *confirmed = g_ptr_array_new();
    FOR_EACH(Difference, cause, chosen) {
        Repetition repetition = is_fresh || cause->likeness == LIKENESS_CRASH
                                    ? confirm(causes->search, cause, REPEATS)
                                    : UNCONFIRMED;
        Tally *tally = &search->tallies[cause->subject];
        tally->inputs += repetition == REPEATED && difference_hangs(cause);
        tally->differing += repetition == REPEATED && difference_hangs(cause);
        tally->is_confirmed |= repetition == REPEATED;
        if (repetition == REPEATED)
            g_ptr_array_add(confirmed, cause);
        else if (repetition != WAS_ONLY_SLOW)
            confirm_doubt(search, cause, repetition);
    }
    return confirmed;
}
