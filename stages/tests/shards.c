#include "stages/tests/shards.h"

#include "gate/base/formats/json_loop.h"
#include "gate/core/conclusion.h"
#include "gate/core/package_change.h"
#include "gate/policy/judge.h"
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/summary.h"

bool shards_check_pair(const Report *one, const Report *other, GError **error)
{
    if (!object_id_equal(&one->change.head, &other->change.head) ||
        !object_id_equal(&one->change.base, &other->change.base))
        return fail(error, GATE_ERROR_INPUT,
                    "they judge different changes: %.7s against %.7s, and %.7s against %.7s",
                    one->change.head.hex, one->change.base.hex, other->change.head.hex,
                    other->change.base.hex);
    if (one->shard.count != other->shard.count)
        return fail(error, GATE_ERROR_INPUT, "one is a shard of %u and the other of %u",
                    one->shard.count, other->shard.count);
    return one->shard.index != other->shard.index ||
           fail(error, GATE_ERROR_INPUT, "both are shard %u/%u", one->shard.index,
                one->shard.count);
}

static void join_suite(json_t *suites, json_t *part)
{
    FOR_EACH_ITEM(whole, suites) {
        if (!text_equal(json_get_text(whole, "name"), json_get_text(part, "name")))
            continue;
        FOR_EACH_STRING(count, STRINGS(SUMMARY_COUNTS))
            json_put_int(whole, count,
                         (guint64)json_get_int(whole, count) + json_get_int(part, count));
        if (json_get_bool(part, "command_failed")) {
            json_put_bool(whole, "command_flaky",
                          json_get_bool(part, "command_flaky") &&
                              json_get_bool(whole, "command_flaky") ==
                                  json_get_bool(whole, "command_failed"));
            json_put_bool(whole, "command_failed", true);
        }
        json_array_extend(json_object_get(whole, "chosen"), json_object_get(part, "chosen"));
        FOR_EACH_ANALYSIS(analysis) {
            if (analysis->merge_details != NULL)
                analysis->merge_details(whole, part);
        }
        return;
    }
    json_array_append(suites, part);
}

/* One shard's proof is enough, but every shard that ran tests must have lost none. */
static void join_claims(json_t *whole, const json_t *part)
{
    if (json_object_get(whole, "proof") == NULL)
        json_put_text(whole, "proof", json_get_text(part, "proof"));
    bool is_first = json_array_size(json_object_get(whole, "suites")) == 0;
    FOR_EACH_STRING(claim, STRINGS("nothing_lost", "edits_harmless"))
        json_put_bool(whole, claim,
                      json_get_bool(part, claim) && (is_first || json_get_bool(whole, claim)));
}

static void join_test_stage(StageResult *whole, const StageResult *part)
{
    const json_t *parts = json_object_get(part->details, "suites");
    bool is_first = json_array_size(json_object_get(whole->details, "suites")) == 0;
    if (json_array_size(parts) > 0) {
        join_claims(whole->details, part->details);
        whole->nothing_passed = part->nothing_passed && (is_first || whole->nothing_passed);
    }
    FOR_EACH_ITEM(suite, parts)
        join_suite(json_array_at(whole->details, "suites"), suite);
    if (json_array_size(parts) > 0 && !whole->not_run)
        summary_word(whole);
    if (whole->isolation == NULL)
        text_set(&whole->isolation, part->isolation);
    whole->duration_ms = MAX(whole->duration_ms, part->duration_ms);
    if (part->not_run || (part->status == STATUS_ERROR && json_array_size(parts) == 0))
        text_set(&whole->reason, part->reason);
    whole->not_run = part->not_run ?: whole->not_run;
    whole->status = MIN(whole->status, part->status);
}

/* The other stages are the same in every shard, so one that ran speaks for them all. */
static void join_stages(Report *whole, Report *part)
{
    for (size_t i = 0; i < whole->stages->len; i++) {
        StageResult *stage = whole->stages->pdata[i];
        StageResult *other = report_stage(part, stage->id);
        if (other == NULL)
            continue;
        if (stage->id >= STAGE_FOCUSED) {
            join_test_stage(stage, other);
        } else if (!other->not_run && (stage->not_run || other->status < stage->status)) {
            const StageResult spare = *stage;
            *stage = *other;
            *other = spare;
            if (stage->id == STAGE_SCA) {
                PackageChanges *packages = whole->packages;
                whole->packages = part->packages;
                part->packages = packages;
            }
        }
    }
}

static bool is_first_of_its_kind(const Finding *finding, void *seen)
{
    /* Each shard counts its own tests past the limit. */
    return string_map_add(seen, finding->fingerprint) ||
           (finding->stands_for > 0 && finding->stage >= STAGE_FOCUSED);
}

static void add_judged(Report *whole, const Policy *policy, FindingList *added)
{
    FOR_EACH(Finding, finding, added)
        finding->stage = STAGE_BROAD;
    finding_list_identify(added);
    g_autofree char *today = g_strndup(whole->started_at, strlen("YYYY-MM-DD"));
    policy_judge(policy, &(JudgingContext){today, whole->agent != NULL}, added);
    g_ptr_array_extend_and_steal(whole->findings, added);
}

static void settle_findings(Report *whole, const Policy *policy, bool has_all_shards)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    finding_list_sort(whole->findings);
    finding_list_keep(whole->findings, is_first_of_its_kind, seen);
    finding_list_identify(whole->findings);
    FindingList *added = finding_list_new();
    FOR_EACH_ANALYSIS(analysis) {
        if (analysis->merge_findings != NULL)
            analysis->merge_findings(whole, has_all_shards, added);
    }
    add_judged(whole, policy, added);
}

static void add_gap(Report *whole, const Policy *policy, const char *message, const char *remedy)
{
    FindingList *added = finding_list_new();
    text_set(&finding_add_incomplete(added, NULL, "%s", message)->remedy, remedy);
    add_judged(whole, policy, added);
    StageResult *broad = report_stage(whole, STAGE_BROAD);
    if (broad != NULL) {
        broad->status = STATUS_ERROR;
        stage_result_say(broad, "%s", message);
    }
}

static void report_missing_shards(const GPtrArray *reports, const Policy *policy)
{
    enum { SHOWN = 10 };
    Report *whole = reports->pdata[0];
    size_t missing = whole->shard.count - reports->len;
    if (missing == 0)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    size_t next = 0;
    for (unsigned index = 1; index <= whole->shard.count && names->len < SHOWN; index++) {
        const Report *part = list_at(reports, next);
        if (part != NULL && part->shard.index == index)
            next++;
        else
            g_ptr_array_add(names, g_strdup_printf("%u/%u", index, whole->shard.count));
    }
    g_autofree char *list = list_join(names, ", ");
    g_autofree char *message =
        g_strdup_printf("Shard%s %s%s %s missing", plural(missing), list,
                        missing > SHOWN ? " and more" : "", missing == 1 ? "is" : "are");
    add_gap(whole, policy, message, "Give `gate merge` the `--out` folder of every shard.");
}

/* Any one shard may have no tests, but not all of them. */
static void report_empty_suites(Report *whole, const Policy *policy)
{
    const StageResult *broad = report_stage(whole, STAGE_BROAD);
    if (broad == NULL || broad->not_run || broad->status == STATUS_ERROR ||
        broad->status == STATUS_FAILED)
        return;
    const json_t *suites = json_object_get(broad->details, "suites");
    FOR_EACH_ITEM(suite, suites) {
        if (json_get_int(suite, "tests") > 0 || text_equal(json_get_text(suite, "runner"), "exit"))
            continue;
        g_autofree char *message =
            g_strdup_printf("`%s` ran no test in any shard", json_get_text(suite, "name"));
        add_gap(whole, policy, message,
                "Name the command that runs them under `test` in `.gate.yml`.");
    }
}

static void settle_stages(Report *whole)
{
    StageResult *broad = report_stage(whole, STAGE_BROAD);
    if (broad != NULL && (broad->status != STATUS_PASSED || broad->not_run) &&
        json_object_get(broad->details, "nothing_lost") != NULL) {
        json_put_bool(broad->details, "nothing_lost", false);
        json_put_bool(broad->details, "edits_harmless", false);
        text_set(&broad->remark, json_get_text(broad->details, "proof"));
    }
    whole->partial = false;
    FOR_EACH(const StageResult, stage, whole->stages)
        whole->partial |= stage->not_run == NOT_RUN_LEFT_OUT;
}

void shards_join(GPtrArray *reports, const Policy *policy)
{
    Report *whole = reports->pdata[0];
    for (size_t i = 1; i < reports->len; i++) {
        Report *part = reports->pdata[i];
        join_stages(whole, part);
        g_ptr_array_extend_and_steal(whole->findings, part->findings);
        part->findings = finding_list_new();
        file_accounts_join(whole->files, part->files);
        json_array_extend(whole->commands, part->commands);
        whole->duration_ms = MAX(whole->duration_ms, part->duration_ms);
    }
    settle_findings(whole, policy, reports->len == whole->shard.count);
    report_missing_shards(reports, policy);
    if (whole->shard.count > 1)
        report_empty_suites(whole, policy);
    settle_stages(whole);
    whole->shard.index = whole->shard.count = 1;
    report_conclude(whole, policy->known_rules);
}
