/* Whether a generated input gives another result than on the base. The search waits until every
 * suite has run, so that its time is its own. A shard keeps each suite's figures in `behavior`. */
#include "checks/tests/behavior/languages/driver_language.h"
#include "gate/base/clock.h"
#include "stages/tests/analyses/analysis.h"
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
    if (facts != NULL)
        return facts;
    json_t *functions =
        json_deep_copy(json_object_get(json_object_get(suite->behavior, "search"), "subjects"));
    FOR_EACH_ITEM(function, functions)
        json_put_text(function, "not_compared",
                      error != NULL ? error->message : json_get_text(suite->behavior, "obstacle"));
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
    behavior_mark_reproduced(suite->run, json_object_get(facts, "reproduced"));
    FOR_EACH_STRING(key, suite->run->options.earlier_findings != NULL
                             ? STRINGS("kept_tried", "kept_differing")
                             : NULL)
        json_put_int(result->details, key,
                     json_get_int(result->details, key) + json_get_int(facts, key));
}

static void fill_account(FunctionAccount *account, const json_t *function)
{
    if (json_object_get(function, "inputs") == NULL) {
        if (account->inputs == UNMEASURED)
            text_set(&account->not_compared, json_get_text(function, "not_compared"));
        return;
    }
    g_clear_pointer(&account->not_compared, g_free);
    account->inputs = MAX(account->inputs, 0) + (int)json_get_int(function, "inputs");
    account->differing = MAX(account->differing, 0) + (int)json_get_int(function, "differing");
    account->intended += (int)json_get_int(function, "intended");
    account->lines_not_compared = (int)json_get_int(function, "lines_not_compared");
}

static void take_record(json_t *details, FunctionAccounts *accounts)
{
    FOR_EACH_ITEM(function, json_object_get(details, "behavior")) {
        FOR_EACH(FunctionAccount, account, accounts) {
            if (!account->is_added && account->line == json_get_int(function, "line") &&
                text_equal(account->path, json_get_text(function, "path")) &&
                text_equal(account->name, json_get_text(function, "name")))
                fill_account(account, function);
        }
    }
    json_object_del(details, "behavior");
}

static void explain_the_rest(const Run *run, bool has_planned)
{
    FOR_EACH(FunctionAccount, account,
             run->policy->behavior.inputs > 0 ? run->report->functions : NULL) {
        if (!account->is_added && account->inputs == UNMEASURED && account->not_compared == NULL &&
            driver_language_of(account->path) != NULL)
            account->not_compared =
                g_strdup(has_planned ? "it cannot be read, or is past gate's limit on functions"
                                     : "its tests have no runner that gate can make calls in");
    }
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
    FOR_EACH(const Suite, suite, suites) {
        gint64 share =
            (start + (gint64)run->policy->behavior.time_ms - clock_ms()) / (gint64)MAX(left, 1);
        g_autoptr(json_t) facts =
            suite->behavior != NULL ? search(suite, clock_ms() + share) : NULL;
        take_facts(suite, facts, differences, result);
        left -= can_search(suite);
        if (run->options.shard_count <= 1)
            take_record(suite->details, run->report->functions);
    }
    explain_the_rest(run, has_planned);
    behavior_report(run, differences, result->findings);
    if (has_planned)
        json_put_int(result->details, "behavior_ms", clock_ms() - start);
}

static void merge_findings(Report *whole, G_GNUC_UNUSED bool has_all_shards,
                           G_GNUC_UNUSED FindingList *added)
{
    const StageResult *broad = report_stage(whole, STAGE_BROAD);
    FOR_EACH_ITEM(suite, broad != NULL ? json_object_get(broad->details, "suites") : NULL)
        take_record(suite, whole->functions);
}

/* The first comes before coverage, whose runs record the calls. The second needs its accounts. */
const Analysis analysis_recording = {.queue = queue};
const Analysis analysis_behavior = {
    .judge = judge, .conclude = conclude, .merge_findings = merge_findings};
