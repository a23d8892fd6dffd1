/* What a search has shown of each subject, or why it has shown nothing. */
#pragma once

#include "checks/tests/behavior/search/search.h"

void tally_start(Search *search);
void tally_end(Search *search);

/* Whether the experiment ran any subject that it counts for. */
bool tally_count(const Search *search, const Experiment *experiment, Likeness likeness,
                 bool is_intended);
/* For a seed that ran none. */
void tally_note_failure(const Search *search, const Experiment *experiment, Likeness likeness);
void tally_note_for_all(const Search *search, Gap gap, const char *reason);

/* An unchanged test passes with this call. If it fails here on the head alone, then the test has
 * something that a generated call has not. */
void tally_note_tested_call(const Search *search, const Experiment *experiment, Likeness likeness);
/* Whether the head may fail only for want of such a thing. That is then a doubt, and no difference.
 */
bool tally_excuses_failure(const Search *search, const Experiment *experiment, Likeness likeness);

/* Private functions are called themselves only for a subject that nothing public leads to. */
bool tally_needs_private_calls(const Search *search);
/* The subjects that are being compared, and have shown no difference. */
size_t tally_count_agreeing(const Search *search);

/* The `functions` of the search's facts. The caller owns them. */
json_t *tally_describe(const Search *search);
