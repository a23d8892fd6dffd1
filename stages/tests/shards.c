#include "stages/tests/shards.h"

#include "checks/tests/coverage/formats.h"
#include "gate/base/json_loop.h"
#include "gate/core/conclusion.h"
#include "gate/policy/judge.h"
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

/* A line is uncovered only if no shard ran it. */
static void intersect_uncovered(json_t *whole, const json_t *part)
{
    const char *path;
    json_t *lines;
    json_object_foreach(whole, path, lines) {
        const json_t *others = json_object_get(part, path);
        json_t *common = json_array();
        size_t at = 0;
        for (size_t i = 0; i < json_array_size(lines); i++) {
            json_int_t line = json_integer_value(json_array_get(lines, i));
            while (at < json_array_size(others) &&
                   json_integer_value(json_array_get(others, at)) < line)
                at++;
            if (json_integer_value(json_array_get(others, at)) == line)
                json_array_append_new(common, json_integer(line));
        }
        json_array_clear(lines);
        json_array_extend(lines, common);
        json_decref(common);
    }
}

static void join_suite(json_t *suites, json_t *part)
{
    FOR_EACH_ITEM(whole, suites) {
        if (!text_equal(json_get_text(whole, "name"), json_get_text(part, "name")))
            continue;
        FOR_EACH_STRING(count, STRINGS("tests", "failed", "skipped"))
            json_put_int(whole, count,
                         (guint64)json_get_int(whole, count) + json_get_int(part, count));
        if (json_get_bool(part, "command_failed"))
            json_put_bool(whole, "command_failed", true);
        json_array_extend(json_object_get(whole, "chosen"), json_object_get(part, "chosen"));
        intersect_uncovered(json_object_get(whole, "uncovered"),
                            json_object_get(part, "uncovered"));
        return;
    }
    json_array_append(suites, part);
}

static void join_test_stage(StageResult *whole, const StageResult *part)
{
    const json_t *parts = json_object_get(part->details, "suites");
    if (json_array_size(parts) > 0 && json_object_get(whole->details, "suites") == NULL)
        json_object_set_new(whole->details, "suites", json_array());
    FOR_EACH_ITEM(suite, parts)
        join_suite(json_object_get(whole->details, "suites"), suite);
    if (json_array_size(parts) > 0 && !whole->not_run)
        summary_word(whole);
    if (whole->isolation == NULL)
        text_set(&whole->isolation, part->isolation);
    if (whole->remark == NULL)
        text_set(&whole->remark, part->remark);
    whole->duration_ms = MAX(whole->duration_ms, part->duration_ms);
    if (part->not_run || (part->status == STATUS_ERROR && json_array_size(parts) == 0))
        text_set(&whole->reason, part->reason);
    whole->not_run |= part->not_run;
    whole->status = MIN(whole->status, part->status);
    if (whole->not_run && whole->status == STATUS_PASSED)
        whole->status = STATUS_SKIPPED;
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
        }
    }
}

static bool is_first_of_its_kind(const Finding *finding, void *seen)
{
    bool first = !string_map_has(seen, finding->fingerprint);
    string_map_put(seen, finding->fingerprint, NULL);
    return first;
}

static const json_t *uncovered_lines(const Report *report, const char *path)
{
    const StageResult *broad = report_stage(report, STAGE_BROAD);
    const json_t *suites = broad != NULL ? json_object_get(broad->details, "suites") : NULL;
    for (size_t i = 0; path != NULL && i < json_array_size(suites); i++) {
        const json_t *lines =
            json_object_get(json_object_get(json_array_get(suites, i), "uncovered"), path);
        if (json_array_size(lines) > 0)
            return lines;
    }
    return NULL;
}

static bool has_rule(const Report *report, const char *rule)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (text_equal(finding->rule, rule))
            return true;
    }
    return false;
}

/* What one shard missed, another may have done. */
static bool holds_for_the_whole(const Finding *finding, void *report)
{
    return !text_equal(finding->rule, "test/uncovered") ||
           uncovered_lines(report, finding->path) != NULL;
}

static bool is_not_unproven(const Finding *finding, G_GNUC_UNUSED void *data)
{
    return !text_equal(finding->rule, "test/unproven");
}

static void settle_findings(Report *whole)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    finding_list_sort(whole->findings);
    finding_list_keep(whole->findings, is_first_of_its_kind, seen);
    finding_list_keep(whole->findings, holds_for_the_whole, whole);
    if (has_rule(whole, "test/proven") || has_rule(whole, "test/broken"))
        finding_list_keep(whole->findings, is_not_unproven, NULL);
    FOR_EACH(Finding, finding, whole->findings) {
        if (!text_equal(finding->rule, "test/uncovered"))
            continue;
        const json_t *lines = uncovered_lines(whole, finding->path);
        g_free(finding->message);
        finding->message = coverage_describe(lines);
        finding->line = json_integer_value(json_array_get(lines, 0));
    }
}

static void add_gap(Report *whole, const Policy *policy, const char *message, const char *remedy)
{
    g_autoptr(FindingList) added = finding_list_new();
    Finding *finding = finding_add_incomplete(added, NULL, "%s", message);
    text_set(&finding->remedy, remedy);
    finding->stage = STAGE_BROAD;
    finding_list_identify(added);
    g_autofree char *today = g_strndup(whole->started_at, strlen("YYYY-MM-DD"));
    policy_judge(policy, &(JudgingContext){today, whole->agent != NULL}, added);
    g_ptr_array_extend_and_steal(whole->findings, g_steal_pointer(&added));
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
        add_gap(whole, policy, message, "Mend `test` in `.gate.yml`.");
    }
}

static void settle_stages(Report *whole)
{
    StageResult *broad = report_stage(whole, STAGE_BROAD);
    bool doubted =
        broad != NULL && (broad->status != STATUS_PASSED || has_rule(whole, "test/removed") ||
                          has_rule(whole, "test/weakened"));
    if (doubted && broad->remark != NULL && g_str_has_suffix(broad->remark, SUMMARY_NOTHING_LOST)) {
        broad->remark[strlen(broad->remark) - strlen(SUMMARY_NOTHING_LOST)] = '\0';
        if (text_empty(g_strchomp(broad->remark)))
            g_clear_pointer(&broad->remark, g_free);
    }
    whole->partial = false;
    FOR_EACH(const StageResult, stage, whole->stages)
        whole->partial |= stage->not_run && text_equal(stage->reason, STAGE_LEFT_OUT);
}

void shards_join(GPtrArray *reports, const Policy *policy)
{
    Report *whole = reports->pdata[0];
    for (size_t i = 1; i < reports->len; i++) {
        Report *part = reports->pdata[i];
        join_stages(whole, part);
        g_ptr_array_extend_and_steal(whole->findings, part->findings);
        part->findings = finding_list_new();
        json_array_extend(whole->commands, part->commands);
        whole->duration_ms = MAX(whole->duration_ms, part->duration_ms);
    }
    settle_findings(whole);
    report_missing_shards(reports, policy);
    if (whole->shard.count > 1)
        report_empty_suites(whole, policy);
    settle_stages(whole);
    whole->shard.index = whole->shard.count = 1;
    report_conclude(whole, policy->known_rules);
}
