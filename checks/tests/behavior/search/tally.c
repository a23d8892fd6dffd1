#include "checks/tests/behavior/search/tally.h"

#include "checks/tests/behavior/search/seeds.h"

static bool is_added(const Search *search, size_t subject)
{
    return json_get_bool(search_subject(search, subject), "is_added");
}

void tally_start(Search *search)
{
    search->tallies = g_new0(Tally, search_subject_count(search));
    const json_t *probes = search_list(search, "probes");
    FOR_EACH_ITEM(probe, probes) {
        Tally *tally = &search->tallies[json_get_int(probe, "subject")];
        tally->unreached_probes = tally->changed_probes += json_get_bool(probe, "is_changed");
    }
    for (size_t i = 0; i < search_subject_count(search); i++)
        search->tallies[i].needs_surroundings =
            json_get_bool(search_subject(search, i), "names_granted_variable");
    search->hits = g_new0(size_t, json_array_size(probes) + 1);
    tally_note_for_all(search, GAP_NO_ENTRY, "no function that gate can call leads to it");
}

void tally_end(Search *search)
{
    for (size_t i = 0; i < search_subject_count(search); i++)
        g_free(search->tallies[i].reason);
    g_free(search->tallies);
    g_free(search->hits);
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

static void count_hits(const Search *search, const Experiment *experiment)
{
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            const json_t *probe = search_probe(search, hit);
            if (probe != NULL && search->hits[json_integer_value(hit)]++ == 0 &&
                json_get_bool(probe, "is_changed"))
                search->tallies[json_get_int(probe, "subject")].unreached_probes--;
        }
    }
}

static const char *describe_gap(Likeness likeness)
{
    return likeness == LIKENESS_OPAQUE
               ? "its result is too large, or nothing that gate can look into"
           : likeness == LIKENESS_CUT_OFF ? "its calls take too long"
           : likeness == LIKENESS_BOTH_CRASH
               ? "gate has no input for it that works, on either side"
               : "no input that can be compared reaches its changed lines";
}

/* To agree, an input must have run each side's own code. */
bool tally_count(const Search *search, const Experiment *experiment, Likeness likeness,
                 bool is_intended)
{
    g_autofree guint8 *reach = find_reach(search, experiment);
    bool is_public = seeds_are_public(search, experiment->input);
    bool has_reached = false;
    for (size_t i = 0; i < search_subject_count(search); i++) {
        Tally *tally = &search->tallies[i];
        if (!is_public && (tally->is_entered || is_added(search, i)))
            continue;
        bool is_in_change =
            (reach[i] & IN_CHANGE) != 0 || (reach[i] != 0 && tally->changed_probes == 0);
        bool agrees =
            likeness == LIKENESS_EQUAL && (reach[i] & ON_HEAD) != 0 && (reach[i] & ON_BASE) != 0;
        has_reached |= reach[i] != 0;
        tally->is_entered |= is_public && reach[i] != 0 && likeness <= LIKENESS_EQUAL;
        bool differs = reach[i] != 0 && likeness_differs(likeness);
        tally->inputs += differs || (is_in_change && agrees);
        tally->differing += differs;
        tally->intended += differs && is_intended;
        tally->shown |= is_in_change && agrees ? outcome_shows(experiment) : 0;
        if (reach[i] != 0)
            search_note_gap(search, i,
                            is_in_change && likeness > LIKENESS_EARLIER ? GAP_NO_OUTCOME
                                                                        : GAP_NOT_REACHED,
                            describe_gap(is_in_change ? likeness : LIKENESS_EQUAL));
    }
    if (likeness <= LIKENESS_EQUAL)
        count_hits(search, experiment);
    return has_reached;
}

void tally_note_failure(const Search *search, const Experiment *experiment, Likeness likeness)
{
    const json_t *entry = seeds_find_entry(search, value_last(experiment->input));
    for (int side = 0; side < DRIVER_COUNT; side++) {
        const char *message = answer_is(experiment->answers[side], "unfit")
                                  ? json_get_text(experiment->answers[side], "message")
                                  : NULL;
        g_autofree char *reason =
            message != NULL ? g_strconcat(side == DRIVER_BASE ? "on the base, " : "", message, NULL)
                            : NULL;
        if (reason != NULL)
            seeds_note_gap(search, entry, GAP_CALL_FAILS, reason);
    }
    if (likeness != LIKENESS_UNTRIED)
        seeds_note_gap(search, entry, GAP_NOT_REACHED, describe_gap(likeness));
}

static bool fails_only_on_head(Likeness likeness)
{
    return likeness == LIKENESS_CRASH || likeness == LIKENESS_REFUSES ||
           likeness == LIKENESS_OTHER_ERROR;
}

bool tally_excuses_failure(const Search *search, const Experiment *experiment, Likeness likeness)
{
    bool is_excused = false;
    FOR_EACH_ITEM(hit,
                  fails_only_on_head(likeness) ? experiment_hits(experiment, DRIVER_HEAD) : NULL) {
        const json_t *probe = search_probe(search, hit);
        is_excused |=
            probe != NULL && search->tallies[json_get_int(probe, "subject")].needs_surroundings;
    }
    if (is_excused)
        search_doubt(search, experiment, "it fails without what its tests set up, or are granted");
    return is_excused;
}

bool tally_needs_private_calls(const Search *search)
{
    for (size_t i = 0; i < search_subject_count(search); i++) {
        if (!search->tallies[i].is_entered && !is_added(search, i))
            return true;
    }
    return false;
}

void tally_note_tested_call(const Search *search, const Experiment *experiment, Likeness likeness)
{
    FOR_EACH_ITEM(hit,
                  fails_only_on_head(likeness) ? experiment_hits(experiment, DRIVER_HEAD) : NULL) {
        const json_t *probe = search_probe(search, hit);
        if (probe != NULL)
            search->tallies[json_get_int(probe, "subject")].needs_surroundings = true;
    }
}

size_t tally_count_agreeing(const Search *search)
{
    size_t count = 0;
    for (size_t i = 0; i < search_subject_count(search); i++)
        count += search->tallies[i].inputs > 0 &&
                 search->tallies[i].differing == search->tallies[i].intended;
    return count;
}

static size_t count_unreached(const Search *search, size_t subject)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    const json_t *probes = search_list(search, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (json_get_int(probe, "subject") == (json_int_t)subject &&
            json_get_bool(probe, "is_changed") && !json_get_bool(probe, "is_base") &&
            search->hits[i + 1] == 0)
            g_hash_table_add(lines, GINT_TO_POINTER(json_get_int(probe, "line")));
    }
    return g_hash_table_size(lines);
}

static bool is_in_doubt(const Tally *tally)
{
    return tally->gap == GAP_DOUBT && !tally->is_confirmed;
}

/* NULL if its figures mean something. A check that returns nothing still shows what it refuses. */
static const char *find_reason(const Tally *tally)
{
    if (tally->inputs == 0 || is_in_doubt(tally))
        return tally->reason;
    return tally->differing > 0          ? NULL
           : tally->shown == SHOWS_ERROR ? "only calls that raise an error could be compared"
           : tally->shown == SHOWS_NOTHING
               ? "it returns nothing, and what else it does is not compared"
               : NULL;
}

json_t *tally_describe(const Search *search)
{
    json_t *functions = json_deep_copy(search_list(search, "subjects"));
    for (size_t i = 0; i < json_array_size(functions); i++) {
        json_t *function = json_array_get(functions, i);
        const Tally *tally = &search->tallies[i];
        json_put_bool(function, "is_in_doubt", is_in_doubt(tally));
        const char *reason = find_reason(tally);
        json_put_text(function, "not_compared", reason);
        if (reason != NULL)
            continue;
        json_put_int(function, "inputs", (json_int_t)tally->inputs);
        json_put_int(function, "differing", (json_int_t)tally->differing);
        json_put_int(function, "intended", (json_int_t)tally->intended);
        json_put_int(function, "lines_not_compared", (json_int_t)count_unreached(search, i));
    }
    return functions;
}

void tally_note_for_all(const Search *search, Gap gap, const char *reason)
{
    for (size_t i = 0; i < search_subject_count(search); i++)
        search_note_gap(search, i, gap, reason);
}
