#include "checks/tests/reports/reports.h"
#include "gate/core/vocabulary.h"

typedef struct {
    TestResults *results;
    json_t *running;
    bool ended;
} Reader;

static void read_end(Reader *reader, const json_t *event)
{
    json_int_t planned = json_get_int(event, "planned");
    unsigned reported = reader->results->cases->len;
    reader->ended = true;
    if (reported < planned)
        test_results_cut_short(reader->results, "only %u of %lld tests ran", reported, planned);
}

static void read_event(Reader *reader, json_t *event)
{
    const char *kind = json_get_text(event, "event");
    int outcome = kind != NULL ? vocabulary_find(STRINGS("failed", "skipped", "passed"), kind) : -1;
    if (outcome >= 0) {
        g_clear_pointer(&reader->running, json_decref);
        TestCase *test =
            test_results_add(reader->results, json_get_text(event, "unit"),
                             json_get_text(event, "name"), outcome, json_get_text(event, "text"));
        test->retried = outcome == OUTCOME_PASSED && json_get_bool(event, "retried");
    } else if (text_equal(kind, "start") && json_get_text(event, "unit") != NULL) {
        json_decref(reader->running);
        reader->running = json_incref(event);
    } else if (text_equal(kind, "silent")) {
        reader->results->suspect = true;
    } else if (text_equal(kind, "end")) {
        read_end(reader, event);
    }
}

void report_read_events(const Blob *report, const ReportContext *context, TestResults *results)
{
    Reader reader = {results};
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autoptr(json_t) event = report_parse_json(line.start, line.length);
        if (event == NULL)
            test_results_cut_short(results, "line %u of its report is damaged", line.number);
        read_event(&reader, event);
    }
    g_autoptr(json_t) running = reader.running;
    if (running != NULL)
        report_add_unfinished(results, context, json_get_text(running, "unit"),
                              json_get_text(running, "name"), NULL);
    if (!reader.ended)
        test_results_cut_short(results, "it ended before its report did");
}
