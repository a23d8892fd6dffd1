/* Whether the tests hold the change: which changed lines they run, and which mutants they notice.
 * A shard only keeps its record, in each suite's `strength`, since other shards have other tests.
 */
#include "gate/base/formats/json_loop.h"
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/strength/accounts.h"
#include "stages/tests/strength/record.h"
#include "stages/tests/strength/weak_spots.h"

static const TestRun *queue(Suite *suite)
{
    if (suite_is_probed(suite))
        suite->measurement = measurement_start(
            suite,
            suite_find_run(suite, suite_scenario(suite, SIDE_HEAD, SIDE_HEAD, suite->shard)));
    return NULL;
}

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, G_GNUC_UNUSED GError **error)
{
    Measurement *measurement = suite->measurement;
    if (measurement != NULL) {
        measurement_finish(measurement);
        suite->is_only_reworded =
            measurement->logic != NULL && !measurement->logic->changes_behavior;
        json_object_set_new(suite->details, "strength", record_measurement(measurement));
    }
    json_object_del(suite->details, "covered");
    return true;
}

static void release(Suite *suite)
{
    g_clear_pointer(&suite->measurement, measurement_free);
}

static void take_record(json_t *record, json_t *details)
{
    record_join(record, json_object_get(details, "strength"));
    json_object_del(details, "strength");
}

static void conclude(const GPtrArray *suites, StageResult *result)
{
    const Suite *first = list_at(suites, 0);
    if (first == NULL || first->run->options.shard_count > 1)
        return;
    g_autoptr(json_t) record = json_array();
    bool has_all_tests = true;
    FOR_EACH(Suite, suite, suites) {
        has_all_tests &= !suite->could_not_run || suite->is_excused;
        take_record(record, suite->details);
    }
    if (!has_all_tests)
        record_doubt(record, "some tests could not run");
    weak_spots_report(record, result->findings);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&first->run->lock);
    strength_write_accounts(record, first->run->report->functions);
}

static void merge_details(json_t *whole, const json_t *part)
{
    record_join(json_object_get(whole, "strength"), json_object_get(part, "strength"));
}

static void merge_findings(Report *whole, bool has_all_shards, FindingList *added)
{
    const StageResult *broad = report_stage(whole, STAGE_BROAD);
    g_autoptr(json_t) record = json_array();
    FOR_EACH_ITEM(suite, broad != NULL ? json_object_get(broad->details, "suites") : NULL)
        take_record(record, suite);
    if (!has_all_shards || (broad != NULL && (broad->not_run || broad->status == STATUS_ERROR)))
        record_doubt(record, "some tests did not run");
    weak_spots_report(record, added);
    strength_write_accounts(record, whole->functions);
}

const Analysis analysis_strength = {false,    queue,         judge,         release,
                                    conclude, merge_details, merge_findings};
