/* What a measurement has found, as JSON, in a form in which those of several suites and shards add
 * up to what one run of all their tests would find. It is a list of functions, each with
 *   path, name, line, is_added
 *   reason                why something about it is unknown
 *   tests, own_tests      how many were seen to run it, and how many of them the change touches
 *   more_tests            others may run it too
 *   is_partial            only the tests that are related to the change were traced
 *   test                  the title of the most relevant one
 *   lines, mutants        each {line, state}; a mutant also has `is_subtle` and, surviving, `diff`
 *   is_in_coverage_file   whose own findings then speak of its lines
 */
#pragma once

#include "stages/tests/strength/measurement.h"

/* Where two records disagree, the later one holds. */
typedef enum { LINE_MISSED, LINE_UNKNOWN, LINE_RAN } LineState;

/* The caller owns it. */
json_t *record_measurement(const Measurement *measurement);
/* `whole` shares nothing with `part` afterwards. */
void record_join(json_t *whole, const json_t *part);
/* Withdraws what rests on having seen all the tests. */
void record_doubt(json_t *functions, const char *reason);

/* How many of a function's `lines` or `mutants` are in a state. */
size_t record_count(const json_t *function, const char *key, int state);
/* The numbers of a function's lines that never ran, ascending. The caller owns the list. */
json_t *record_missed_lines(const json_t *function);
/* The same for the `lines` of several functions, in any order. */
json_t *record_missed_among(const json_t *sites);
