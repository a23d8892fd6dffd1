#include "checks/project/path_kind.h"
#include "gate/git/commit.h"
#include "gate/git/patch.h"
#include "gate/git/tree.h"
#include "stages/repair/candidate.h"

typedef struct {
    const RepairPlan *plan;
    gint64 deadline;
    RepairCandidate *first;
    RepairCandidate *best; /* NULL until an attempt is kept */
    GTree *seen_trees;
    GTree *logs; /* evidence path to Blob */
    json_t *attempts;
    char *refusal;       /* why the last attempt was thrown away, or NULL */
    const char *stopped; /* why the loop ended */
} Loop;

static void loop_clear(Loop *loop)
{
    g_clear_pointer(&loop->best, candidate_free);
    g_clear_pointer(&loop->first, candidate_free);
    g_tree_unref(loop->seen_trees);
    g_tree_unref(loop->logs);
    json_decref(loop->attempts);
    g_free(loop->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loop, loop_clear)

static RepairCandidate *current(const Loop *loop)
{
    return loop->best != NULL ? loop->best : loop->first;
}

static gint64 milliseconds_left(const Loop *loop)
{
    return (loop->deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
}

static const char *find_reason_to_stop(const Loop *loop)
{
    const Report *report = current(loop)->run->report;
    bool is_blocked = report->verdict == VERDICT_BLOCK;
    if (!is_blocked && candidate_count(current(loop), finding_is_test_gap) == 0 &&
        candidate_count(current(loop), finding_is_crash_to_fix) == 0)
        return report->verdict == VERDICT_PASS
                   ? "the change passes"
                   : "nothing blocks, and what needs review is for a person";
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding_is_fixable(finding) && text_equal(finding->rule, "dependency/malicious"))
            return "a dependency is malicious, so no command may run";
    }
    if (is_blocked && candidate_count(current(loop), finding_is_fixable) == 0)
        return "what blocks is a leaked secret or a check that could not run, which no edit fixes";
    if (json_array_size(loop->attempts) == loop->plan->attempts)
        return "the attempts are used up";
    return milliseconds_left(loop) <= 0 ? "the time is used up" : NULL;
}

static void record(Loop *loop, const char *outcome, const char *reason)
{
    g_autofree char *clean = run_scrub(loop->first->run, reason);
    json_array_append_new(loop->attempts,
                          json_pack("{s:i,s:s,s:o}", "number",
                                    (int)json_array_size(loop->attempts) + 1, "outcome", outcome,
                                    "reason", json_text(clean)));
}

static bool load_attempt(Attempt *attempt, GError **error)
{
    const Run *before = attempt->before->run;
    const Run *after = attempt->after->run;
    g_autoptr(GPtrArray) edits =
        tree_diff(before->view, &before->change->head, &after->change->head, error);
    /* A test that stands beside its code, as in Rust, shows only in the count. */
    attempt->edits_tests =
        before->report->verdict != VERDICT_BLOCK &&
        count_in_suites(after->report, "tests") > count_in_suites(before->report, "tests");
    FOR_EACH(const ChangedFile, file, edits)
        *(path_is_test(before->policy, file->path) ? &attempt->edits_tests
                                                   : &attempt->edits_source) = true;
    return edits != NULL;
}

/* Keeps the proposed commit as the best so far, or sets `refusal`. */
static bool evaluate(Loop *loop, const ObjectId *commit, GError **error)
{
    if (!validate_bounds(loop->first, loop->plan, commit, &loop->refusal, error))
        return false;
    if (loop->refusal != NULL)
        return true;
    g_autoptr(RepairCandidate) repaired = candidate_judge(loop->first->run, commit, false, error);
    Attempt made = {current(loop), repaired};
    if (repaired == NULL || !load_attempt(&made, error) ||
        !validate_no_evasion(loop->first, &made, &loop->refusal, error))
        return false;
    if (loop->refusal == NULL)
        loop->refusal = progress_find_problem(&made);
    if (loop->refusal == NULL) {
        g_clear_pointer(&loop->best, candidate_free);
        loop->best = g_steal_pointer(&repaired);
    }
    return true;
}

/* Remembers the commit's tree, and says whether it had been seen. */
static bool was_seen(Loop *loop, const ObjectId *id)
{
    g_autoptr(Commit) commit = commit_load(loop->first->run->view, id, NULL);
    return commit != NULL && !string_map_add(loop->seen_trees, commit->tree.hex);
}

static bool attempt(Loop *loop, GError **error)
{
    g_autofree char *feedback = feedback_write(current(loop), loop->plan, loop->refusal);
    g_clear_pointer(&loop->refusal, g_free);
    gint64 left = milliseconds_left(loop);
    guint64 timeout_ms = CLAMP(left, 1, (gint64)loop->plan->sandbox.timeout_ms);
    g_auto(Proposal) proposal = {0};
    if (!assistant_propose(current(loop), loop->plan, feedback, timeout_ms, &proposal, error))
        return false;
    g_autofree char *log_path =
        g_strdup_printf("logs/attempt-%zu.log", json_array_size(loop->attempts) + 1);
    if (proposal.log != NULL)
        string_map_put(loop->logs, log_path, g_steal_pointer(&proposal.log));

    if (proposal.failure != NULL) {
        record(loop, "failed", proposal.failure);
        loop->refusal = g_steal_pointer(&proposal.failure);
        if (proposal.could_not_run)
            loop->stopped = "the assistant could not be run";
    } else if (was_seen(loop, &proposal.commit)) {
        record(loop, "unchanged", "it changed nothing, or repeated an earlier attempt");
        loop->stopped = "the assistant has nothing new";
    } else if (!evaluate(loop, &proposal.commit, error)) {
        return false;
    } else if (loop->refusal != NULL) {
        record(loop, "refused", loop->refusal);
    } else {
        record(loop, "kept", loop->best->run->report->headline);
    }
    return true;
}

static char *summarise(const Loop *loop)
{
    static const char *const states[] = {"is still blocked", "needs review", "passes"};
    const Report *report = current(loop)->run->report;
    if (loop->best == NULL)
        return g_strdup_printf("There is no patch: %s.", loop->stopped);
    if (report->verdict == VERDICT_PASS && loop->best->change->files->len == 0)
        return g_strdup(REPAIR_PATCH " undoes the whole change, which leaves nothing to block.");
    if (report->verdict == VERDICT_PASS && candidate_count(loop->best, finding_is_test_gap) == 0)
        return g_strdup("With " REPAIR_PATCH " the change passes.");
    return g_strdup_printf("With " REPAIR_PATCH " the change %s (%s). Stopped: %s.",
                           states[report->verdict], report->headline, loop->stopped);
}

static bool write_summary(const Loop *loop, GError **error)
{
    Run *run = current(loop)->run;
    g_autofree char *summary = summarise(loop);
    run->report->repair =
        json_pack("{s:s,s:s,s:b,s:O,s:o}", "head", loop->first->change->head.hex, "verdict",
                  verdict_names[loop->first->run->report->verdict], "patched", loop->best != NULL,
                  "attempts", loop->attempts, "summary", json_text(summary));
    FOR_EACH_NODE(node, loop->logs) {
        const Blob *log = g_tree_node_value(node);
        run_attach(run, g_tree_node_key(node), log->bytes, log->size);
    }
    if (loop->best == NULL)
        return true;
    g_autoptr(GString) patch =
        patch_between(run->view, &loop->first->change->head, &run->change->head, error);
    if (patch != NULL)
        run_attach(run, REPAIR_PATCH, patch->str, patch->len);
    return patch != NULL;
}

RepairCandidate *repair_run(const Run *original, const RepairPlan *plan, GError **error)
{
    g_auto(Loop) loop = {
        .plan = plan,
        .deadline = g_get_monotonic_time() + (gint64)plan->time_limit_ms * G_TIME_SPAN_MILLISECOND,
        .seen_trees = string_map_new(NULL),
        .logs = string_map_new((GDestroyNotify)blob_free),
        .attempts = json_array(),
    };
    loop.first = candidate_judge(original, &original->change->head, false, error);
    if (loop.first == NULL)
        return NULL;
    was_seen(&loop, &original->change->head);
    while (loop.stopped == NULL && (loop.stopped = find_reason_to_stop(&loop)) == NULL) {
        if (!attempt(&loop, error))
            return NULL;
    }
    if (!write_summary(&loop, error))
        return NULL;
    return loop.best != NULL ? g_steal_pointer(&loop.best) : g_steal_pointer(&loop.first);
}
