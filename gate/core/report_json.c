#include "gate/core/package_change.h"
#include "gate/core/report.h"
#include "gate/core/report_migration.h"

static const char *const kind_names[] = {"pull", "snapshot", "history", NULL};
static const char *const not_run_names[] = {"", "stopped", "left_out", NULL};

static json_t *add_object(json_t *parent, const char *key)
{
    json_t *object = json_object();
    json_object_set_new(parent, key, object);
    return object;
}

static void write_change(json_t *json, const Report *report)
{
    json_put_text(json, "kind", kind_names[report->change.kind]);
    json_put_text(json, "base", object_id_text(&report->change.base));
    json_put_text(json, "head", object_id_text(&report->change.head));
    json_put_text(json, "merge_base", object_id_text(&report->change.merge_base));
    json_put_text(json, "tested", object_id_text(&report->change.tested));
    json_put_text(json, "tree", object_id_text(&report->change.tree));
    json_put_text(json, "diff", report->change.diff);
    json_put_text(json, "base_name", report->change.base_name);
    json_put_text(json, "branch", report->change.branch);
    json_put_bool(json, "conflict", report->change.conflict);
    json_put_bool(json, "worktree", report->change.worktree);
    if (report->change.uncommitted_left_out)
        json_put_bool(json, "uncommitted_left_out", true);
    json_put_int(json, "commits", report->change.commits);
    json_put_int(json, "files", report->change.files);
}

static json_t *stage_to_json(const StageResult *stage)
{
    json_t *json = json_object();
    json_put_text(json, "name", stage_names[stage->id]);
    json_put_text(json, "status", status_names[stage->status]);
    json_put_text(json, "reason", stage->reason);
    json_put_text(json, "brief", stage->brief);
    json_put_text(json, "remark", stage->remark);
    if (stage->not_run) {
        json_put_bool(json, "not_run", true);
        json_put_text(json, "not_run_reason", not_run_names[stage->not_run]);
    }
    if (stage->nothing_passed)
        json_put_bool(json, "nothing_passed", true);
    json_put_int(json, "duration_ms", stage->duration_ms);
    json_put_text(json, "isolation", stage->isolation);
    if (json_object_size(stage->details) > 0)
        json_object_set(json, "details", stage->details);
    return json;
}

static void write_circumstances(json_t *json, const Report *report)
{
    if (report->pull.project != NULL) {
        json_t *pull = add_object(json, "pull");
        json_put_text(pull, "project", report->pull.project);
        json_put_int(pull, "number", report->pull.number);
    }
    json_t *policy = add_object(json, "policy");
    json_put_text(policy, "source", report->policy_source);
    json_put_text(policy, "digest", report->policy_digest);
    json_put_bool(policy, "from_base", report->policy_from_base);
    json_put_text(json, "agent", report->agent);
    json_put_bool(json, "partial", report->partial);
    json_t *shard = add_object(json, "shard");
    json_put_int(shard, "index", report->shard.index);
    json_put_int(shard, "count", report->shard.count);
    if (report->variant.name != NULL) {
        json_t *variant = add_object(json, "variant");
        json_put_text(variant, "name", report->variant.name);
        json_put_int(variant, "count", report->variant.count);
    }
    if (report->review.owners != NULL || report->review.deadline != NULL) {
        json_t *review = add_object(json, "review");
        json_put_strings(review, "owners", (Strings)report->review.owners);
        json_put_text(review, "deadline", report->review.deadline);
    }
}

json_t *report_to_json(const Report *report)
{
    json_t *json = json_object();
    json_put_int(json, "schema", REPORT_SCHEMA);
    json_put_text(json, "verdict", verdict_names[report->verdict]);
    json_put_text(json, "headline", report->headline);
    json_put_text(json, "mode", report->report_only ? "report" : "enforce");
    json_put_text(json, "started_at", report->started_at);
    json_put_int(json, "duration_ms", report->duration_ms);
    json_put_text(json, "seed", report->seed);
    if (report->reused)
        json_put_bool(json, "reused", true);
    write_change(add_object(json, "change"), report);
    write_circumstances(json, report);

    json_t *stages = json_array();
    FOR_EACH(const StageResult, stage, report->stages)
        json_array_append_new(stages, stage_to_json(stage));
    json_object_set_new(json, "stages", stages);
    json_t *findings = json_array();
    FOR_EACH(const Finding, finding, report->findings)
        json_array_append_new(findings, finding_to_json(finding));
    json_object_set_new(json, "findings", findings);

    json_object_set_new(json, "files", file_accounts_to_json(report->files));
    if (report->packages->list->len > 0)
        json_object_set_new(json, "packages", package_changes_to_json(report->packages));
    json_object_set_new(json, "functions", function_accounts_to_json(report->functions));
    json_put_strings(json, "fixed", (Strings)report->fixed);
    json_object_set(json, "commands", report->commands);
    json_object_set(json, "environment", report->environment);
    if (report->replay != NULL)
        json_object_set(json, "replay", report->replay);
    if (report->repair != NULL)
        json_object_set(json, "repair", report->repair);
    return json;
}

static char *dup_text(const json_t *json, const char *key)
{
    return g_strdup(json_get_text(json, key));
}

static unsigned get_count(const json_t *json, const char *key)
{
    return CLAMP(json_get_int(json, key), 0, G_MAXINT);
}

static void take_member(json_t **slot, const json_t *json, const char *key)
{
    json_t *member = json_object_get(json, key);
    if (member != NULL && json_typeof(member) == json_typeof(*slot)) {
        json_decref(*slot);
        *slot = json_incref(member);
    }
}

static bool read_change(Report *report, const json_t *json, GError **error)
{
    int kind = vocabulary_find(kind_names, json_get_text(json, "kind"));
    report->change.kind = MAX(kind, CHANGE_PULL);
    object_id_parse(&report->change.base, json_get_text(json, "base"));
    object_id_parse(&report->change.merge_base, json_get_text(json, "merge_base"));
    object_id_parse(&report->change.tested, json_get_text(json, "tested"));
    object_id_parse(&report->change.tree, json_get_text(json, "tree"));
    report->change.diff = dup_text(json, "diff");
    report->change.base_name = dup_text(json, "base_name");
    report->change.branch = dup_text(json, "branch");
    report->change.conflict = json_get_bool(json, "conflict");
    report->change.worktree = json_get_bool(json, "worktree");
    report->change.uncommitted_left_out = json_get_bool(json, "uncommitted_left_out");
    report->change.commits = get_count(json, "commits");
    report->change.files = get_count(json, "files");
    return object_id_parse(&report->change.head, json_get_text(json, "head")) ||
           fail(error, GATE_ERROR_INPUT, "it names no head commit");
}

static void read_circumstances(Report *report, const json_t *json)
{
    const json_t *pull = json_object_get(json, "pull");
    report->pull.project = dup_text(pull, "project");
    report->pull.number = get_count(pull, "number");
    const json_t *policy = json_object_get(json, "policy");
    report->policy_source = dup_text(policy, "source");
    report->policy_digest = dup_text(policy, "digest");
    report->policy_from_base = json_get_bool(policy, "from_base");
    report->agent = dup_text(json, "agent");
    report->partial = json_get_bool(json, "partial");
    const json_t *shard = json_object_get(json, "shard");
    report->shard.index = MAX(get_count(shard, "index"), 1);
    report->shard.count = MAX(get_count(shard, "count"), 1);
    const json_t *variant = json_object_get(json, "variant");
    report->variant.name = dup_text(variant, "name");
    report->variant.count = get_count(variant, "count");
    const json_t *review = json_object_get(json, "review");
    report->review.owners = json_dup_strings(review, "owners");
    report->review.deadline = dup_text(review, "deadline");
}

static bool read_stage(Report *report, const json_t *json, GError **error)
{
    int id = vocabulary_find(stage_names, json_get_text(json, "name"));
    int status = vocabulary_find(status_names, json_get_text(json, "status"));
    if (id < 0 || status < 0 || report_stage(report, id) != NULL)
        return fail(error, GATE_ERROR_INPUT, "a stage is repeated or lacks a valid name or status");
    StageResult *stage = stage_result_new(id);
    stage->status = status;
    stage->reason = dup_text(json, "reason");
    stage->brief = dup_text(json, "brief");
    stage->remark = dup_text(json, "remark");
    int not_run = vocabulary_find(not_run_names, json_get_text(json, "not_run_reason"));
    stage->not_run = json_get_bool(json, "not_run") ? MAX(not_run, NOT_RUN_STOPPED) : NOT_RUN_NONE;
    stage->nothing_passed = json_get_bool(json, "nothing_passed");
    stage->duration_ms = get_count(json, "duration_ms");
    stage->isolation = dup_text(json, "isolation");
    take_member(&stage->details, json, "details");
    g_ptr_array_add(report->stages, stage);
    return true;
}

static bool read_results(Report *report, const json_t *json, GError **error)
{
    const json_t *stages = json_object_get(json, "stages");
    const json_t *findings = json_object_get(json, "findings");
    if (!json_is_array(stages) || !json_is_array(findings))
        return fail(error, GATE_ERROR_INPUT, "it lacks its stages or findings");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        if (!read_stage(report, json_array_get(stages, i), error))
            return false;
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (!finding_add_from_json(report->findings, json_array_get(findings, i), error))
            return false;
        if (((Finding *)report->findings->pdata[i])->fingerprint == NULL)
            return fail(error, GATE_ERROR_INPUT, "a finding has no fingerprint");
    }
    report->verdict = verdict_of(report->findings);
    return text_equal(json_get_text(json, "verdict"), verdict_names[report->verdict]) ||
           fail(error, GATE_ERROR_INPUT, "its verdict does not follow from its findings");
}

static bool check_schema(const json_t *json, GError **error)
{
    json_int_t schema = json_get_int(json, "schema");
    if (schema > REPORT_SCHEMA)
        return fail(error, GATE_ERROR_INPUT,
                    "it has schema %lld, and this gate reads up to %d; use a newer gate", schema,
                    REPORT_SCHEMA);
    return schema > 0 || fail(error, GATE_ERROR_INPUT, "it is not a report of gate's");
}

Report *report_from_json(const json_t *json, GError **error)
{
    g_autoptr(Report) report = report_new();
    if (!check_schema(json, error) ||
        !read_change(report, json_object_get(json, "change"), error) ||
        !read_results(report, json, error))
        return NULL;
    report->headline = dup_text(json, "headline");
    report->report_only = text_equal(json_get_text(json, "mode"), "report");
    report->started_at = dup_text(json, "started_at");
    report->duration_ms = get_count(json, "duration_ms");
    report->seed = dup_text(json, "seed");
    report->reused = json_get_bool(json, "reused");
    read_circumstances(report, json);
    file_accounts_read(report->files, json_object_get(json, "files"));
    package_changes_read(report->packages, json_object_get(json, "packages"));
    report->fixed = json_dup_strings(json, "fixed");
    function_accounts_read(report->functions, json_object_get(json, "functions"));
    take_member(&report->commands, json, "commands");
    take_member(&report->environment, json, "environment");
    report->replay = json_incref(json_object_get(json, "replay"));
    report->repair = json_incref(json_object_get(json, "repair"));
    report_migrate(report, json);
    return g_steal_pointer(&report);
}
