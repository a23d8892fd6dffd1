#include "stages/engine/pipeline.h"

#include <sys/utsname.h>

#include "gate/base/cancel.h"
#include "gate/base/parallel.h"
#include "gate/base/regex.h"
#include "gate/core/conclusion.h"
#include "gate/git/commit.h"
#include "gate/policy/agents.h"
#include "gate/policy/judge.h"
#include "stages/engine/accounting.h"
#include "stages/engine/scrub_report.h"
#include "stages/engine/stage.h"
#include "stages/engine/subjects.h"
#include "stages/engine/unrun_checks.h"

static const Stage *const stages[STAGE_COUNT] = {
    [STAGE_LINT] = &stage_lint,   [STAGE_SECRETS] = &stage_secrets, [STAGE_SCA] = &stage_sca,
    [STAGE_SETUP] = &stage_setup, [STAGE_FOCUSED] = &stage_focused, [STAGE_BROAD] = &stage_broad,
};

static const StageId execution_order[] = {STAGE_SETUP, STAGE_LINT, STAGE_FOCUSED, STAGE_BROAD};

typedef struct {
    Run *run;
    JudgingContext judging_context;
    StageResult *results[STAGE_COUNT]; /* NULL for a stage that does not take part */
    bool failed[STAGE_COUNT], worked[STAGE_COUNT];
    bool is_on_call[STAGE_COUNT]; /* it takes part if it turns out to have work */
} Pipeline;

static void fail_stage(StageResult *result, const char *cause)
{
    /* An error starts in lower case, to follow "gate: ". Here it is a sentence of its own, and gets
     * a capital unless it starts with a path or a name. */
    g_autofree char *sentence = g_strdup(cause);
    if (cause[strspn(cause, G_CSET_a_2_z)] == ' ')
        sentence[0] = g_ascii_toupper(sentence[0]);
    g_auto(GStrv) parts = g_strsplit(sentence, "\n", 2);
    Finding *finding = finding_add_incomplete(result->findings, NULL, "%s", parts[0]);
    finding->severity = SEVERITY_HIGH;
    text_set(&finding->excerpt, parts[0] != NULL ? parts[1] : NULL);
    finding_identify(finding, STRINGS(stage_names[result->id], "error"));
    stage_result_say(result, "%s", parts[0]);
}

static void take_step(Pipeline *pipeline, StageId id, StageStep step)
{
    StageResult *result = pipeline->results[id];
    const RunObserver *observer = &pipeline->run->options.observer;
    if (observer->update != NULL)
        observer->update(observer->data, id, NULL);
    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    result->status = STATUS_PASSED;
    bool done = step(pipeline->run, result, &error);
    if (!regex_check(done ? &error : NULL) || !done || result->status == STATUS_ERROR) {
        pipeline->failed[id] = true;
        if (error_is(error, GATE_ERROR_EARLIER) && pipeline->failed[STAGE_SETUP])
            stage_result_say(result, "%s", error->message);
        else if (error != NULL || result->findings->len == 0)
            fail_stage(result, error != NULL ? error->message : "it failed and gave no cause");
    }
    pipeline->worked[id] |= result->status != STATUS_SKIPPED;
    if (pipeline->failed[id])
        result->status = STATUS_ERROR;
    else if (pipeline->worked[id])
        result->status = STATUS_PASSED;
    result->duration_ms += (g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
    if (observer->finish != NULL)
        observer->finish(observer->data, result);
}

static bool execute_without_fault(Run *run, StageResult *result, GError **error)
{
    g_clear_error(&run->fault);
    return stages[result->id]->execute(run, result, error) &&
           (run->fault == NULL || result->status == STATUS_ERROR || fail_with(error, &run->fault));
}

static char *suppression_place(const Finding *finding)
{
    return text_equal(finding->rule, "change/suppression")
               ? g_strdup_printf("%u:%s", finding->line, finding->path)
               : NULL;
}

static bool is_most_severe_at_its_place(const Finding *finding, void *most_severe)
{
    g_autofree char *place = suppression_place(finding);
    return place == NULL || g_tree_lookup(most_severe, place) == finding;
}

/* Several checks can see the same suppression comment; the one that knows what it hides has the
 * last word. */
static void drop_repeated_suppressions(FindingList *findings)
{
    g_autoptr(GTree) most_severe = string_map_new(NULL);
    FOR_EACH(Finding, finding, findings) {
        g_autofree char *place = suppression_place(finding);
        const Finding *other = place != NULL ? g_tree_lookup(most_severe, place) : NULL;
        if (place != NULL && (other == NULL || finding->severity < other->severity))
            string_map_put(most_severe, place, finding);
    }
    finding_list_keep(findings, is_most_severe_at_its_place, most_severe);
}

/* Moves the stages' findings into the report and judges them. */
static void gather(Pipeline *pipeline)
{
    Run *run = pipeline->run;
    FindingList *all = run->report->findings;
    size_t before = all->len;
    FOR_EACH(StageResult, result, run->report->stages) {
        FOR_EACH(Finding, finding, result->findings)
            finding->stage = result->id;
        scrub_findings(run, result->findings);
        g_ptr_array_extend_and_steal(all, result->findings);
        result->findings = finding_list_new();
    }
    if (all->len == before)
        return;
    drop_repeated_suppressions(all);
    finding_list_identify(all);
    approvals_apply(NULL, all);
    policy_judge(run->policy, &pipeline->judging_context, all);
    approvals_apply(run->options.approvals, all);
}

static bool blocks(const Report *report, const char *rule, StageId stage)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->action == ACTION_BLOCK && finding->stage == stage &&
            text_equal(finding->rule, rule))
            return true;
    }
    return false;
}

/* Why a stage's commands must not run, or NULL. */
static const char *find_obstacle(const Run *run, StageId id)
{
    if (blocks(run->report, "dependency/malicious", STAGE_SCA))
        return "a dependency is malicious";
    if (id == STAGE_BROAD && !run->options.keep_going &&
        blocks(run->report, "test/broken", STAGE_FOCUSED))
        return "a focused test broke";
    return NULL;
}

static void leave_not_run(Pipeline *pipeline, StageResult *result, NotRun why, const char *obstacle)
{
    result->not_run = why;
    if (pipeline->worked[result->id])
        stage_result_say(result, "its commands did not run, as %s", obstacle);
    else
        stage_result_skip(result, "%s", obstacle);
}

static void inspect(size_t id, void *data)
{
    Pipeline *pipeline = data;
    if (pipeline->results[id] != NULL && stages[id]->inspect != NULL)
        take_step(pipeline, id, stages[id]->inspect);
    if (pipeline->is_on_call[id])
        stages[id]->prepare(pipeline->run);
}

static void add_stage(Pipeline *pipeline, StageId id)
{
    GPtrArray *all = pipeline->run->report->stages;
    int place = 0;
    FOR_EACH(const StageResult, earlier, all)
        place += earlier->id < id;
    pipeline->results[id] = stage_result_new(id);
    g_ptr_array_insert(all, place, pipeline->results[id]);
}

static void execute(Pipeline *pipeline, StageId id)
{
    const char *obstacle = find_obstacle(pipeline->run, id);
    if (pipeline->is_on_call[id] && obstacle == NULL && !cancel_requested() &&
        stages[id]->has_work(pipeline->run))
        add_stage(pipeline, id);
    StageResult *result = pipeline->results[id];
    if (result == NULL || stages[id]->execute == NULL || cancel_requested())
        return;
    if (obstacle != NULL)
        leave_not_run(pipeline, result, NOT_RUN_STOPPED, obstacle);
    else
        take_step(pipeline, id, execute_without_fault);
    gather(pipeline);
}

static void select_stages(Pipeline *pipeline)
{
    Run *run = pipeline->run;
    const bool *selected = run->options.selected;
    bool commands_wanted = selected[STAGE_SETUP] || selected[STAGE_LINT] ||
                           selected[STAGE_FOCUSED] || selected[STAGE_BROAD];
    for (StageId id = 0; id < STAGE_COUNT; id++) {
        if (run->change->kind != CHANGE_PULL && stages[id]->inspect == NULL)
            continue;
        if (id == STAGE_SETUP && run->policy->setup.run == NULL) {
            pipeline->is_on_call[id] = commands_wanted && run->options.commands_refused == NULL;
            continue;
        }
        StageResult *result = stage_result_new(id);
        g_ptr_array_add(run->report->stages, result);
        if (id == STAGE_SETUP ? commands_wanted : selected[id]) {
            pipeline->results[id] = result;
        } else {
            leave_not_run(pipeline, result, NOT_RUN_LEFT_OUT, "left out by `--only`");
            run->report->partial = true;
        }
    }
}

/* Git looks only in the last paragraph, and a squash leaves trailers in the others. */
static void add_trailers(GStrvBuilder *trailers, const Commit *commit)
{
    FOR_EACH_STRING(trailer, commit->trailers) {
        g_autofree char *line = g_strdup(trailer);
        g_strv_builder_add(trailers, g_strchomp(line));
    }
    FOR_EACH_MATCH(match, REGEX("(?m)^[ \\t]*+(\\w++-[\\w-]++)[ \\t]*+:[ \\t]*+(.++)"),
                   commit->message) {
        g_autofree char *line = g_match_info_expand_references(match, "\\1: \\2", NULL);
        g_strv_builder_add(trailers, g_strchomp(line));
    }
}

static char *find_agent(const Run *run)
{
    if (run->change->kind != CHANGE_PULL || list_length(run->policy->agents.rules) == 0)
        return NULL;
    g_autoptr(GStrvBuilder) trailers = g_strv_builder_new();
    g_autoptr(GStrvBuilder) authors = g_strv_builder_new();
    for (unsigned i = 0; i < run->change->commits->len; i++) {
        const ObjectId *id = &g_array_index(run->change->commits, ObjectId, i);
        g_autoptr(Commit) commit = commit_load(run->view, id, NULL);
        if (commit == NULL)
            return g_strdup_printf("commit `%.7s`, which cannot be read", id->hex);
        add_trailers(trailers, commit);
        g_strv_builder_add(authors, commit->author);
    }
    g_auto(GStrv) all_trailers = g_strv_builder_end(trailers);
    g_auto(GStrv) all_authors = g_strv_builder_end(authors);
    return policy_find_agent(run->policy,
                             &(Authorship){run->options.branch, run->options.labels,
                                           (Strings)all_trailers, (Strings)all_authors});
}

static void record_environment(Run *run)
{
    struct utsname system = {0};
    uname(&system);
    run_record_environment(run, "gate", json_text(GATE_VERSION));
    run_record_environment(
        run, "kernel", json_sprintf("%s %s %s", system.sysname, system.release, system.machine));
    g_autoptr(Commit) head = commit_load(run->view, &run->change->head, NULL);
    if (head != NULL)
        run->report->change.tree = head->tree;
    if (run->report->agent == NULL)
        run->report->agent = find_agent(run);
}

bool pipeline_run(Run *run, GError **error)
{
    gint64 start = g_get_monotonic_time();
    Report *report = run->report;
    record_environment(run);
    g_autofree char *today = g_strndup(report->started_at, strlen("YYYY-MM-DD"));
    Pipeline pipeline = {run, {today, report->agent != NULL}};
    select_stages(&pipeline);
    accounting_open(run);

    parallel_for(STAGE_SETUP + 1, STAGE_SETUP + 1, inspect, &pipeline);
    gather(&pipeline);
    for (size_t i = 0; run->change->kind == CHANGE_PULL && i < G_N_ELEMENTS(execution_order); i++)
        execute(&pipeline, execution_order[i]);

    unrun_checks_remark(run, report_stage(report, STAGE_LINT));
    accounting_close(run);
    scrub_report(run, report);
    subjects_identify(run);
    report_conclude(report, run->policy->known_rules);
    report->duration_ms = (g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
    return cancel_check(error);
}
