/* Whether a generated input gives another result than on the base. The search waits until every
 * suite has run, so that its time is its own. A shard keeps each suite's figures in `behavior`. */
#include "gate/base/clock.h"
#include "gate/base/formats/json_loop.h"
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/behavior/accounts.h"
#include "stages/tests/behavior/drivers.h"
#include "stages/tests/behavior/findings.h"
#include "stages/tests/behavior/planning.h"

enum { REASON_LIMIT = 160 };

static const TestRun *queue(Suite *suite)
{
    behavior_plan(suite);
    return NULL;
}

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, G_GNUC_UNUSED GError **error)
{
    behavior_learn_from_tests(suite);
    return true;
}

static bool can_search(const Suite *suite)
{
    return json_object_get(suite->behavior, "invocation") != NULL;
}

/* The facts of its search, or the same with the reason why there was none. */
static json_t *search(const Suite *suite, gint64 deadline)
{
    g_autoptr(GError) error = NULL;
    json_t *facts = can_search(suite) ? behavior_search(suite, deadline, &error) : NULL;
    run_note_fault(suite->run, error);
    if (facts != NULL)
        return facts;
    json_t *functions =
        json_deep_copy(json_object_get(json_object_get(suite->behavior, "search"), "subjects"));
    FOR_EACH_ITEM(function, functions)
        json_put_text(function, "not_compared",
                      error != NULL ? behavior_explain(error)
                                    : json_get_text(suite->behavior, "obstacle"));
    return json_pack("{so*}", "functions", functions);
}

static void take_facts(const Suite *suite, const json_t *facts, json_t *differences,
                       StageResult *result)
{
    FOR_EACH_ITEM(difference, json_object_get(facts, "differences")) {
        json_put_bool(difference, "tests_changed", suite_tests_changed(suite));
        json_array_append(differences, difference);
    }
    FOR_EACH_ITEM(function, json_object_get(facts, "functions")) {
        g_autofree char *clean = run_scrub(suite->run, json_get_text(function, "not_compared"));
        g_autofree char *clipped =
            clean != NULL ? text_clip(g_strdelimit(clean, "\r\n", ' '), REASON_LIMIT) : NULL;
        json_put_text(function, "not_compared", clipped);
    }
    json_object_set(suite->details, "behavior", json_object_get(facts, "functions"));
    FOR_EACH_ITEM(fingerprint, json_object_get(facts, "settled"))
        json_object_del(json_object_get(result->details, "kept_unsettled"),
                        json_string_value(fingerprint) ?: "");
    behavior_mark_reproduced(suite->run, json_object_get(facts, "reproduced"));
    FOR_EACH_STRING(key, suite->run->options.earlier_findings != NULL
                             ? STRINGS("kept_tried", "kept_differing")
                             : NULL)
        json_put_int(result->details, key,
                     json_get_int(result->details, key) + json_get_int(facts, key));
}

/* An earlier finding is fixed once its inputs are settled, or no source differs from the base. */
static json_t *list_unsettled(const GPtrArray *suites)
{
    const Suite *first = suites->pdata[0];
    bool source_changed = false;
    FOR_EACH(const Suite, suite, suites)
        source_changed |= suite->plan->source_changed;
    json_t *unsettled = json_object();
    FOR_EACH(const Finding, finding, source_changed ? first->run->options.earlier_findings : NULL) {
        if (finding->inputs != NULL && finding->fingerprint != NULL)
            json_put_bool(unsettled, finding->fingerprint, true);
    }
    return unsettled;
}

static void conclude(const GPtrArray *suites, StageResult *result)
{
    const Suite *first = list_at(suites, 0);
    if (first == NULL || result->id != STAGE_BROAD)
        return;
    Run *run = first->run;
    gint64 start = clock_ms();
    size_t left = 0;
    bool has_planned = false;
    FOR_EACH(const Suite, suite, suites) {
        start -= json_get_int(suite->behavior, "spent_ms");
        left += can_search(suite);
        has_planned |= suite->behavior != NULL;
    }
    g_autoptr(json_t) differences = json_array();
    if (run->options.earlier_findings != NULL)
        json_object_set_new(result->details, "kept_unsettled", list_unsettled(suites));
    FOR_EACH(const Suite, suite, suites) {
        gint64 share =
            (start + (gint64)run->policy->behavior.time_ms - clock_ms()) / (gint64)MAX(left, 1);
        g_autoptr(json_t) facts =
            suite->behavior != NULL ? search(suite, clock_ms() + share) : NULL;
        take_facts(suite, facts, differences, result);
        left -= can_search(suite);
        if (run->options.shard_count <= 1)
            behavior_write_accounts(suite->details, run->report->functions);
    }
    if (run->policy->behavior.inputs > 0)
        behavior_explain_the_rest(suites, run->report->functions);
    behavior_report(run, differences, result->findings);
    if (has_planned)
        json_put_int(result->details, "behavior_ms", clock_ms() - start);
}

static void merge_details(json_t *whole, const json_t *part)
{
    if (json_object_get(whole, "behavior") == NULL)
        json_object_set(whole, "behavior", json_object_get(part, "behavior"));
    else
        json_array_extend(json_object_get(whole, "behavior"), json_object_get(part, "behavior"));
}

static bool is_shown(const Finding *finding, void *count)
{
    return finding->inputs == NULL || ++*(size_t *)count <= DIFFERENCES_SHOWN;
}

static void merge_findings(Report *whole, G_GNUC_UNUSED bool has_all_shards,
                           G_GNUC_UNUSED FindingList *added)
{
    const StageResult *broad = report_stage(whole, STAGE_BROAD);
    FOR_EACH_ITEM(suite, broad != NULL ? json_object_get(broad->details, "suites") : NULL)
        behavior_write_accounts(suite, whole->functions);
    size_t count = 0;
    finding_list_keep(whole->findings, is_shown, &count);
}

/* The first comes before coverage, whose runs record the calls. The second needs its accounts. */
const Analysis analysis_recording = {.queue = queue};
const Analysis analysis_behavior = {.judge = judge,
                                    .conclude = conclude,
                                    .merge_details = merge_details,
                                    .merge_findings = merge_findings};
