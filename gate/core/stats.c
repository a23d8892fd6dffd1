#include "gate/core/stats.h"

#include "gate/base/timestamp.h"

enum { RANKING_LENGTH = 10 };

/* Counts each occurrence under its name once, however many runs repeat it. */
typedef struct {
    GTree *seen;
    GTree *counts;
} Ranking;

/* Since when one change has been blocked, or waiting; 0 if it is not. */
typedef struct {
    gint64 blocked_since, waiting_since;
} ChangeState;

typedef struct {
    size_t verdicts[VERDICT_PASS + 1];
    GTree *changes;
    GArray *block_to_pass, *review_wait, *stage_times[STAGE_COUNT]; /* gint64 */
    GTree *raised; /* the fingerprints that blocked or needed review so far */
    Ranking repeats, overridden, allowed, flaky;
} Totals;

static void rank(Ranking *ranking, const char *name, const char *occurrence)
{
    g_autofree char *key = g_strconcat(name, "\n", occurrence, NULL);
    if (!string_map_add(ranking->seen, key))
        return;
    string_map_tally(ranking->counts, name);
}

static int compare_counts(const void *left, const void *right)
{
    size_t first = GPOINTER_TO_SIZE(g_tree_node_value(*(GTreeNode *const *)left));
    size_t second = GPOINTER_TO_SIZE(g_tree_node_value(*(GTreeNode *const *)right));
    return THREE_WAY(second, first);
}

/* Frees the ranking and gives its top as [{`label`: name, "count": n}]. */
static json_t *close_ranking(Ranking *ranking, const char *label)
{
    g_tree_unref(ranking->seen);
    g_autoptr(GTree) counts = ranking->counts;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    FOR_EACH_NODE(node, counts)
        g_ptr_array_add(nodes, node);
    g_ptr_array_sort(nodes, compare_counts);
    json_t *top = json_array();
    for (size_t i = 0; i < MIN(nodes->len, RANKING_LENGTH); i++)
        json_array_append_new(
            top, json_pack("{s:o,s:I}", label, json_text(g_tree_node_key(nodes->pdata[i])), "count",
                           (json_int_t)GPOINTER_TO_SIZE(g_tree_node_value(nodes->pdata[i]))));
    return top;
}

static int compare_spans(const void *left, const void *right)
{
    return THREE_WAY(*(const gint64 *)left, *(const gint64 *)right);
}

/* Frees the spans and gives their count, median and longest. */
static json_t *close_spans(GArray *owned)
{
    g_autoptr(GArray) spans = owned;
    json_t *json = json_pack("{s:i}", "count", (int)spans->len);
    if (spans->len == 0)
        return json;
    g_array_sort(spans, compare_spans);
    const gint64 *sorted = (const gint64 *)spans->data;
    json_put_int(json, "median_ms", (sorted[(spans->len - 1) / 2] + sorted[spans->len / 2]) / 2);
    json_put_int(json, "longest_ms", sorted[spans->len - 1]);
    return json;
}

/* When the last approval in a report was given, or else `fallback`. */
static gint64 approval_time(const Report *report, gint64 fallback)
{
    gint64 latest = 0;
    FOR_EACH(const Finding, finding, report->findings) {
        gint64 time = timestamp_parse(finding->allowed.at) / G_TIME_SPAN_MILLISECOND;
        latest = MAX(latest, time);
    }
    return latest != 0 ? latest : fallback;
}

/* A reused report has the times of the run that made it, and came with its decision. */
static gint64 verdict_time(const Report *report)
{
    gint64 end =
        timestamp_parse(report->started_at) / G_TIME_SPAN_MILLISECOND + report->duration_ms;
    return report->reused ? MAX(end + 1, approval_time(report, 0)) : end;
}

static int compare_times(const void *left, const void *right)
{
    return THREE_WAY(verdict_time(*(const Report *const *)left),
                     verdict_time(*(const Report *const *)right));
}

static char *name_change(const Report *report)
{
    if (report->pull.number != 0)
        return g_strdup_printf("%s#%u", report->pull.project != NULL ? report->pull.project : "",
                               report->pull.number);
    return g_strdup(report->change.branch != NULL ? report->change.branch
                                                  : report->change.head.hex);
}

static void end_span(GArray *spans, gint64 *since, gint64 until)
{
    gint64 span = MAX(until - *since, 0);
    if (*since != 0)
        g_array_append_val(spans, span);
    *since = 0;
}

static void follow_change(Totals *totals, const Report *report, const char *name)
{
    if (!string_map_has(totals->changes, name))
        string_map_put(totals->changes, name, g_new0(ChangeState, 1));
    ChangeState *state = g_tree_lookup(totals->changes, name);
    gint64 now = verdict_time(report);
    if (report->verdict != VERDICT_REVIEW)
        end_span(totals->review_wait, &state->waiting_since, approval_time(report, now));
    else if (state->waiting_since == 0)
        state->waiting_since = now;
    if (report->verdict == VERDICT_PASS)
        end_span(totals->block_to_pass, &state->blocked_since, now);
    else if (report->verdict == VERDICT_BLOCK && state->blocked_since == 0)
        state->blocked_since = now;
}

/* `run` is NULL if nothing ran. */
static void count_finding(Totals *totals, const Finding *finding, const char *change,
                          const char *run)
{
    g_autofree char *in_change = g_strconcat(change, " ", finding->fingerprint, NULL);
    if (finding->allowed.by != NULL)
        rank(finding->allowed.at != NULL ? &totals->overridden : &totals->allowed, finding->rule,
             in_change);
    if (run == NULL)
        return;
    if (text_equal(finding->rule, "test/flaky") && finding->test != NULL)
        rank(&totals->flaky, finding->test, run);
    if (finding->action == ACTION_NOTE)
        return;
    if (!string_map_add(totals->raised, finding->fingerprint))
        rank(&totals->repeats, finding->rule, finding->fingerprint);
}

static void count_report(Totals *totals, const Report *report)
{
    g_autofree char *change = name_change(report);
    g_autofree char *run = report->reused ? NULL : g_strdup_printf("%p", (const void *)report);
    totals->verdicts[report->verdict]++;
    /* One shard or stage that passes has unblocked nothing. */
    if (report->change.kind == CHANGE_PULL && report->shard.count == 1 && !report->partial)
        follow_change(totals, report, change);
    FOR_EACH(const Finding, finding, report->findings)
        count_finding(totals, finding, change, run);
    FOR_EACH(const StageResult, stage, report->stages) {
        if (stage->status != STATUS_SKIPPED && !report->reused)
            g_array_append_val(totals->stage_times[stage->id], stage->duration_ms);
    }
}

static GArray *new_spans(void)
{
    return g_array_new(FALSE, FALSE, sizeof(gint64));
}

static Ranking new_ranking(void)
{
    return (Ranking){string_map_new(NULL), string_map_new(NULL)};
}

static json_t *close_totals(Totals *totals)
{
    json_t *json = json_pack("{s:{},s:{}}", "verdicts", "stages");
    for (Verdict verdict = 0; verdict <= VERDICT_PASS; verdict++)
        json_put_int(json_object_get(json, "verdicts"), verdict_names[verdict],
                     (json_int_t)totals->verdicts[verdict]);
    for (StageId id = 0; id < STAGE_COUNT; id++)
        json_object_set_new(json_object_get(json, "stages"), stage_names[id],
                            close_spans(totals->stage_times[id]));
    json_t *to_pass = close_spans(totals->block_to_pass);
    json_t *waiting = close_spans(totals->review_wait);
    json_int_t still_blocked = 0;
    json_int_t still_waiting = 0;
    FOR_EACH_NODE(node, totals->changes) {
        const ChangeState *state = g_tree_node_value(node);
        still_blocked += state->blocked_since != 0;
        still_waiting += state->waiting_since != 0;
    }
    json_put_int(to_pass, "open", still_blocked);
    json_put_int(waiting, "open", still_waiting);
    json_object_set_new(json, "block_to_pass", to_pass);
    json_object_set_new(json, "review_wait", waiting);
    json_object_set_new(json, "repeat_findings", close_ranking(&totals->repeats, "rule"));
    json_object_set_new(json, "overridden", close_ranking(&totals->overridden, "rule"));
    json_object_set_new(json, "allowed", close_ranking(&totals->allowed, "rule"));
    json_object_set_new(json, "flaky_tests", close_ranking(&totals->flaky, "test"));
    return json;
}

json_t *stats_summarise(GPtrArray *reports)
{
    g_autoptr(GTree) changes = string_map_new(g_free);
    g_autoptr(GTree) raised = string_map_new(NULL);
    Totals totals = {
        .changes = changes,
        .block_to_pass = new_spans(),
        .review_wait = new_spans(),
        .raised = raised,
        .repeats = new_ranking(),
        .overridden = new_ranking(),
        .allowed = new_ranking(),
        .flaky = new_ranking(),
    };
    for (StageId id = 0; id < STAGE_COUNT; id++)
        totals.stage_times[id] = new_spans();
    g_ptr_array_sort(reports, compare_times);
    FOR_EACH(const Report, report, reports)
        count_report(&totals, report);

    json_t *json =
        json_pack("{s:i,s:i}", "runs", (int)reports->len, "changes", g_tree_nnodes(changes));
    json_object_update_new(json, close_totals(&totals));
    return json;
}
