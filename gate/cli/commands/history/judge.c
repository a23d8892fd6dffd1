/* Each change gets a `gate run` of its own, so one that fails or is killed costs only its verdict,
 * and leaves no files behind for the next. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "checks/change/action_bump.h"
#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/parallel.h"
#include "gate/cli/commands/history/history.h"
#include "gate/render/escape.h"
#include "gate/render/wording.h"

#define REPORT_LIMIT (128 * MIB)
#define LOG_TAIL (16 * KIB)
enum {
    FINDINGS_KEPT = 100,
    SHOWN_SUBJECT = 50,
    ESTIMATE_AFTER = 3,
    ESTIMATE_FROM_MS = 10000,
    QUIET_SECONDS = 20,
    POLL_MS = 1000
};

typedef struct {
    History *history;
    GMutex lock;
    size_t done;
    gint64 start;
} Queue;

static void add_option(GStrvBuilder *argv, const char *name, const char *value)
{
    g_autofree char *word = value != NULL ? g_strconcat(name, "=", value, NULL) : NULL;
    if (word != NULL)
        g_strv_builder_add(argv, word);
}

static GStrv command_for(const History *history, const PastChange *change, const char *policy,
                         const char *out)
{
    const Options *options = &history->options;
    g_autofree char *sandboxes = g_strdup_printf("%d", MAX(options->jobs / history->jobs, 1));
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "/proc/self/exe", "gate", "run", "--format=json", NULL);
    add_option(argv, "--repo", change->repo);
    add_option(argv, "--base", change->parent.hex);
    add_option(argv, "--head", change->commit.hex);
    add_option(argv, "--policy", policy);
    add_option(argv, "--policy-path", options->policy_path);
    add_option(argv, "--advisories", options->advisories);
    add_option(argv, "--jobs", sandboxes);
    add_option(argv, "--out", out);
    for (StageId id = 0; options->only_given && id < STAGE_COUNT; id++)
        add_option(argv, "--only", options->selected[id] ? stage_names[id] : NULL);
    return g_strv_builder_end(argv);
}

static void end_with_parent(G_GNUC_UNUSED void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* The last message in a run's log, or NULL. The caller frees it. */
static char *last_message(const char *log)
{
    static const char opening[] = "\ngate: ";
    const char *last = g_strrstr(log, opening);
    return last != NULL ? g_strstrip(g_strdup(last + strlen(opening))) : NULL;
}

/* Says now and then what a slow run is doing. `*said` counts the times. */
static void show_activity(const ObjectId *commit, gint64 start, unsigned *said, const char *log)
{
    gint64 spent = g_get_monotonic_time() - start;
    if (spent < QUIET_SECONDS * G_TIME_SPAN_SECOND * (*said + 1))
        return;
    (*said)++;
    g_autofree char *time = wording_duration(spent / G_TIME_SPAN_MILLISECOND);
    g_autofree char *activity = last_message(log);
    terminal_say("%.7s has run for %s%s%s", commit->hex, time, activity != NULL ? "; " : "",
                 activity ?: "");
}

/* Keeps the end of what the run says, passes a signal on to it, and returns its wait status. */
static int follow(const ObjectId *commit, GPid pid, int log_fd, GString *log)
{
    gint64 start = g_get_monotonic_time();
    unsigned said = 0;
    struct pollfd watched[] = {{log_fd, POLLIN}, {cancel_fd(), POLLIN}};
    for (ssize_t got = -1; got != 0;) {
        show_activity(commit, start, &said, log->str);
        if (poll(watched, G_N_ELEMENTS(watched), POLL_MS) <= 0)
            continue;
        if (watched[1].revents != 0) {
            kill(pid, SIGTERM);
            watched[1].fd = -1;
        }
        char piece[4 * KIB];
        if (watched[0].revents != 0 && (got = read(log_fd, piece, sizeof piece)) > 0)
            g_string_append_len(log, piece, got);
        if (log->len > LOG_TAIL)
            g_string_erase(log, 0, (gssize)(log->len - LOG_TAIL));
    }
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        ;
    return status;
}

static bool check_status(int status, const char *log, GError **error)
{
    if (WIFSIGNALED(status))
        return fail(error, GATE_ERROR_SYSTEM, "its run was ended by a signal (%s)",
                    g_strsignal(WTERMSIG(status)));
    int code = WEXITSTATUS(status);
    if (code == EXIT_PASS || code == EXIT_BLOCK || code == EXIT_REVIEW)
        return true;
    g_autofree char *cause = last_message(log);
    if (cause == NULL)
        return fail(error, GATE_ERROR_SYSTEM, "its run exited with status %d", code);
    return fail(error, GATE_ERROR_SYSTEM, "%s", cause);
}

static Report *run_gate(const ObjectId *commit, Strings argv, GError **error)
{
    g_auto(Fd) out = memfd_create("report", MFD_CLOEXEC);
    g_auto(Fd) log_fd = -1;
    GPid pid = 0;
    if (out < 0) {
        fail_errno(error, "cannot start its run");
        return NULL;
    }
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO;
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, NULL, flags, end_with_parent, NULL, -1, out,
                                          -1, NULL, NULL, 0, &pid, NULL, NULL, &log_fd, error))
        return NULL;
    g_autoptr(GString) log = g_string_new("\n");
    int status = follow(commit, pid, log_fd, log);
    if (!check_status(status, log->str, error))
        return NULL;
    lseek(out, 0, SEEK_SET);
    g_autoptr(Blob) text = file_read_fd(out, "its report", REPORT_LIMIT, error);
    g_autoptr(json_t) json = text != NULL ? json_parse(text, error) : NULL;
    return json != NULL ? report_from_json(json, error) : NULL;
}

static void take_findings(Judgement *judgement, const Report *report, bool assume_tags)
{
    judgement->verdict = VERDICT_PASS;
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->action == ACTION_NOTE || (assume_tags && action_bump_is_claim(finding)))
            continue;
        bool blocks = finding->action == ACTION_BLOCK;
        judgement->verdict = MIN(judgement->verdict, blocks ? VERDICT_BLOCK : VERDICT_REVIEW);
        if (blocks || !string_map_has(judgement->rules, finding->rule))
            string_map_put(judgement->rules, finding->rule, GINT_TO_POINTER(finding->action));
        if (++judgement->finding_count <= FINDINGS_KEPT)
            json_array_append_new(judgement->findings, finding_to_json(finding));
    }
}

/* False if a signal came first. */
static bool judge(const History *history, const PastChange *change, const char *policy,
                  const char *out, Judgement *judgement)
{
    if (cancel_requested())
        return false;
    g_auto(GStrv) argv = command_for(history, change, policy, out);
    g_autoptr(GError) why = NULL;
    g_autoptr(Report) report = run_gate(&change->commit, (Strings)argv, &why);
    if (report == NULL && cancel_requested())
        return false;
    judgement->rules = string_map_new(NULL);
    judgement->findings = json_array();
    if (report != NULL)
        take_findings(judgement, report, history->assume_tags);
    else
        judgement->problem = g_strdup(why->message);
    return true;
}

static void show_progress(Queue *queue, const PastChange *change)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    size_t total = queue->history->changes->len;
    queue->done++;
    gint64 spent_ms = (g_get_monotonic_time() - queue->start) / G_TIME_SPAN_MILLISECOND;
    gint64 left_ms = spent_ms * (gint64)(total - queue->done) / (gint64)queue->done;
    g_autofree char *left = wording_duration(left_ms);
    g_autofree char *estimate = queue->done >= ESTIMATE_AFTER && left_ms >= ESTIMATE_FROM_MS
                                    ? g_strdup_printf(" (about %s left)", left)
                                    : NULL;
    g_autofree char *subject = text_clip(change->subject, SHOWN_SUBJECT);
    const char *problem = change->draft.problem;
    terminal_say("%zu/%zu %.7s %-6s %s%s%s%s", queue->done, total, change->commit.hex,
                 problem != NULL ? "no verdict:" : judgement_name(&change->draft), subject,
                 estimate ?: "", problem != NULL ? "\n" : "", problem ?: "");
}

static void judge_at(size_t index, void *data)
{
    Queue *queue = data;
    const History *history = queue->history;
    PastChange *change = history->changes->pdata[index];
    const char *folder = history->options.out;
    g_autofree char *out = folder ? g_build_filename(folder, change->commit.hex, NULL) : NULL;
    change->done =
        judge(history, change, history->draft_copy, out, &change->draft) &&
        (!history->compare || judge(history, change, change->policy, NULL, &change->current));
    if (change->done)
        show_progress(queue, change);
}

void history_judge(History *history)
{
    Queue queue = {history, .start = g_get_monotonic_time()};
    size_t count = history->changes->len;
    terminal_say("judging %zu change%s, the newest first; Ctrl-C stops and shows the totals so far",
                 count, plural(count));
    parallel_for(count, history->jobs, judge_at, &queue);
    g_mutex_clear(&queue.lock);
}
