#include "gate/render/stats.h"

#include "gate/core/vocabulary.h"
#include "gate/render/escape.h"
#include "gate/render/wording.h"

static void append_verdicts(GString *out, const json_t *stats)
{
    json_int_t runs = json_get_int(stats, "runs");
    json_int_t changes = json_get_int(stats, "changes");
    g_string_append_printf(out, "%lld run%s of %lld change%s\n\nVerdicts\n", runs, plural(runs),
                           changes, plural(changes));
    FOR_EACH_STRING(verdict, verdict_names) {
        json_int_t count = json_get_int(json_object_get(stats, "verdicts"), verdict);
        g_string_append_printf(out, "  %-20s %6lld %11.0f%%\n", verdict, count,
                               100.0 * (double)count / (double)runs);
    }
}

static void append_spans(GString *out, const char *name, const json_t *spans)
{
    json_int_t count = json_get_int(spans, "count");
    g_autofree char *median = wording_duration(json_get_int(spans, "median_ms"));
    g_autofree char *longest = wording_duration(json_get_int(spans, "longest_ms"));
    g_string_append_printf(out, "  %-20s %6lld %12s %12s", name, count, count > 0 ? median : "-",
                           count > 0 ? longest : "-");
    if (json_get_int(spans, "open") > 0)
        g_string_append_printf(out, "   (%lld still open)", json_get_int(spans, "open"));
    g_string_append_c(out, '\n');
}

static void append_ranking(GString *out, const char *heading, const json_t *rows, const char *label)
{
    g_string_append_printf(out, "\n%s\n%s", heading, json_array_size(rows) == 0 ? "  none\n" : "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_string_append_printf(out, "  %6lld  ", json_get_int(json_array_get(rows, i), "count"));
        terminal_append_text(out, json_get_text(json_array_get(rows, i), label));
        g_string_append_c(out, '\n');
    }
}

char *render_stats(const json_t *stats)
{
    GString *out = g_string_new(NULL);
    append_verdicts(out, stats);
    g_string_append_printf(out, "\n%-22s %6s %12s %12s\n", "Time", "count", "median", "longest");
    append_spans(out, "from block to pass", json_object_get(stats, "block_to_pass"));
    append_spans(out, "waiting for review", json_object_get(stats, "review_wait"));
    FOR_EACH_STRING(stage, stage_names) {
        const json_t *spans = json_object_get(json_object_get(stats, "stages"), stage);
        if (json_get_int(spans, "count") > 0)
            append_spans(out, stage, spans);
    }
    append_ranking(out, "Findings raised in more than one run",
                   json_object_get(stats, "repeat_findings"), "rule");
    append_ranking(out, "Rules that people accepted or overrode (tune these first)",
                   json_object_get(stats, "overridden"), "rule");
    append_ranking(out, "Rules that the policy's allow entries lifted",
                   json_object_get(stats, "allowed"), "rule");
    append_ranking(out, "Flakiest tests, by runs", json_object_get(stats, "flaky_tests"), "test");
    return g_string_free(out, FALSE);
}
