/* One search for inputs on which the head and the base differ.
 *
 * check_behavior_search takes:
 * - `plan`, `commit`, `dir`, `runner`, `seed` and `deadline`;
 * - `test_path`, one of the suite's files, and whether `tests_import`;
 * - `calls`, a file of those that tests made;
 * - `changed_tests`, a map from a unit to a map with the names of such tests in it;
 * - `kept`, the {fingerprint, inputs, is_crash} of an earlier result's findings.
 *
 * The plan, from check_behavior_plan, has:
 * - `subjects`: {name, path, line, is_added, is_edited, names_granted_variable};
 * - `probes`, by their number less one: {subject, line, is_base, is_changed, marks_path,
 *   is_new_branch};
 * - `entries`, the functions to call: {call, parameters, examples, owner, subjects, is_public,
 *   takes_more, takes_peer, obstacle}. `owner` is the entry of a member's constructor, or -1;
 * - `risks`: {rule, probe}, and whatever else they came with;
 * - `constants`, for each subject: {numbers, texts, patterns};
 * - the `ignored_names` of fields and classes, and the properties that stay `unread`;
 * - `base_paths`, from the head's paths to the base's where they differ.
 *
 * It gives:
 * - `functions`, the subjects with the figures of a FunctionAccount, and `is_in_doubt`;
 * - `differences`, as witness.h describes them, and the risks that are `reproduced`;
 * - `kept_tried`, `kept_differing`, and the fingerprints that are `settled`. */
#pragma once

#include "checks/tests/behavior/languages/driver_language.h"
#include "checks/tests/behavior/search/outcome.h"
#include "checks/tests/behavior/values/material.h"

enum { PATIENT_MS = 1000 };

/* Why nothing is known of a subject. The later ones say more. */
typedef enum {
    GAP_NO_ENTRY,
    GAP_NO_INPUT,
    GAP_NOT_REACHED,
    GAP_CALL_FAILS,
    GAP_NO_OUTCOME,
    GAP_NO_DRIVER,
    GAP_DOUBT, /* this one outweighs the inputs that agreed */
} Gap;

typedef struct {
    size_t inputs, differing, intended;
    size_t changed_probes, unreached_probes;
    bool needs_surroundings; /* such as a variable or a mock, which only its tests have */
    unsigned shown;          /* each Shown of the inputs that agreed */
    bool is_entered;         /* by way of public functions */
    bool is_confirmed;       /* a difference in it has repeated */
    Gap gap;
    char *reason;
} Tally;

typedef struct {
    const json_t *plan, *ignored_names;
    const DriverLanguage *language;
    Drivers *drivers;
    Material material;
    unsigned limit_ms; /* for a generated input */
    gint64 deadline;
    Tally *tallies; /* for each subject */
    size_t *hits;   /* for each probe number, how many compared inputs reached it */
} Search;

static inline const json_t *search_list(const Search *search, const char *key)
{
    return json_object_get(search->plan, key);
}

static inline const json_t *search_subject(const Search *search, size_t index)
{
    return json_array_get(search_list(search, "subjects"), index);
}

static inline size_t search_subject_count(const Search *search)
{
    return json_array_size(search_list(search, "subjects"));
}

/* NULL for a number that is none. */
static inline const json_t *search_probe(const Search *search, const json_t *number)
{
    return json_array_get(search_list(search, "probes"), (size_t)json_integer_value(number) - 1);
}

static inline const json_t *experiment_hits(const Experiment *experiment, int side)
{
    return json_object_get(experiment->answers[side], "hits");
}

static inline Likeness search_judge(const Search *search, const Experiment *experiment)
{
    return outcome_judge(experiment, search->ignored_names);
}

static inline void search_note_gap(const Search *search, size_t subject, Gap gap,
                                   const char *reason)
{
    Tally *tally = &search->tallies[subject];
    if (tally->reason != NULL && gap <= tally->gap)
        return;
    tally->gap = gap;
    text_set(&tally->reason, reason);
}

/* For every subject that it ran, agreeing inputs then prove nothing. */
static inline void search_doubt(const Search *search, const Experiment *experiment,
                                const char *reason)
{
    for (int side = 0; side < DRIVER_COUNT; side++) {
        FOR_EACH_ITEM(hit, experiment_hits(experiment, side)) {
            if (search_probe(search, hit) != NULL)
                search_note_gap(search, json_get_int(search_probe(search, hit), "subject"),
                                GAP_DOUBT, reason);
        }
    }
}
