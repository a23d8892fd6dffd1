#include "checks/output/excerpt.h"
#include "checks/tests/reports/reports.h"
#include "checks/tests/results/failure.h"
#include "checks/tests/results/stack.h"
#include "checks/tests/results/trace.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    ReportReader *const readers[] = {
        report_read_events,   report_read_junit,   report_read_tap,       report_read_jest,
        report_read_go,       report_read_libtest, report_read_ctest_log, report_read_vitest_log,
        report_read_node_tap, report_read_bats,    report_read_meson};
    const ReportContext context = {"/w", "m", STRINGS("tests/test_a.py"), true};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        g_autoptr(TestResults) results = test_results_new();
        readers[i](input, &context, results);
        g_autoptr(json_t) facts = json_object();
        test_results_to_json(results, facts);
        g_autoptr(TestResults) copy = test_results_from_json(facts, NULL);
        g_assert(copy->counts[OUTCOME_FAILED] == results->counts[OUTCOME_FAILED]);
    }
    g_autoptr(json_t) traced = json_object();
    trace_read(input, &context, traced);
    json_decref(trace_read_trials(input, &context));
    json_decref(trace_read_build_errors(input));
    g_auto(Stack) stack = stack_read(input->bytes);
    g_autofree char *subject = NULL;
    failure_cause(input->bytes, &subject);
    g_free(failure_opening(input->bytes));
    g_free(excerpt_of_failure(input->bytes));
}
