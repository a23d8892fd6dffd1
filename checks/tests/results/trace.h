/* What a run on a tree with probes left, beside its report. */
#pragma once

#include "checks/tests/reports/reports.h"

/* Adds to `facts`
 *   callers   {unit, name, probes}: a test, as far as the probes knew it, and those that it ran
 *   mutants   each mutant that took effect, by its number, with the kind of value that it changed
 */
void trace_read(const Blob *trace, const ReportContext *context, json_t *facts);

/* The results of each trial in a report of events, with `hung` if it was stopped. */
json_t *trace_read_trials(const Blob *report, const ReportContext *context);

/* The [file's name, line] of each error that a compiler has logged. */
json_t *trace_read_build_errors(const Blob *log);
