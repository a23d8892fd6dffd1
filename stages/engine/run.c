#include "stages/engine/run.h"

#include "gate/base/formats/json_loop.h"
#include "gate/git/commit.h"
#include "gate/policy/writer.h"

typedef struct {
    const RunState *kind;
    void *value;
} KeptState;

static void add_secret_values(GStrvBuilder *values, const SandboxSettings *sandbox)
{
    FOR_EACH_STRING(setting, sandbox->env) {
        g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
        const char *value = parts[1] != NULL ? parts[1] : g_getenv(parts[0]);
        if (!text_empty(value) && scrubber_variable_is_secret(parts[0], value))
            g_strv_builder_add(values, value);
    }
}

Scrubber *run_make_scrubber(const Policy *policy, const RunOptions *options)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    FOR_EACH_STRING(token, STRINGS(options->token != NULL ? options->token : "",
                                   g_getenv("GATE_TOKEN") != NULL ? g_getenv("GATE_TOKEN") : "",
                                   g_getenv("GITHUB_TOKEN"))) {
        if (!text_empty(token))
            g_strv_builder_add(values, token);
    }
    add_secret_values(values, &policy->sandbox);
    add_secret_values(values, &policy->setup.sandbox);
    FOR_EACH(const LintCommand, linter, policy->lint)
        add_secret_values(values, &linter->sandbox);
    FOR_EACH(const TestSuite, suite, policy->test)
        add_secret_values(values, &suite->sandbox);
    if (options->extra_sandbox != NULL)
        add_secret_values(values, options->extra_sandbox);
    g_auto(GStrv) literals = g_strv_builder_end(values);
    return scrubber_new(policy, (Strings)literals);
}

static Report *start_report(const Change *change, const Policy *policy, const RunOptions *options)
{
    Report *report = report_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    report->started_at = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    report->report_only = policy->mode == MODE_REPORT;
    report->seed = options->seed != NULL ? g_strdup(options->seed)
                                         : g_strdup_printf("%d", g_random_int_range(1, G_MAXINT));
    report->policy_digest = policy_digest(policy);
    report->change.kind = change->kind;
    report->change.base = change->base;
    report->change.head = change->head;
    report->change.merge_base = change->merge_base;
    report->change.base_name = g_strdup(change->base_name);
    report->change.branch = g_strdup(options->branch);
    report->change.commits = change->commits->len;
    report->change.files = change->files->len;
    report->shard.index = options->shard_index;
    report->shard.count = options->shard_count;
    return report;
}

Run *run_new(View *view, const Change *change, const Policy *policy, const RunOptions *options)
{
    Run *run = g_new(Run, 1);
    *run = (Run){
        .view = view,
        .change = change,
        .policy = policy,
        .options = *options,
        .scrubber = run_make_scrubber(policy, options),
        .report = start_report(change, policy, options),
        .attachments = string_map_new((GDestroyNotify)g_bytes_unref),
        .states = g_array_new(FALSE, FALSE, sizeof(KeptState)),
    };
    run->options.seed = run->report->seed;
    g_rec_mutex_init(&run->lock);
    return run;
}

void run_free(Run *run)
{
    /* The newest first: it may lean on those that its `create` asked for. */
    for (unsigned i = run->states->len; i-- > 0;) {
        const KeptState *state = &g_array_index(run->states, KeptState, i);
        if (state->value != NULL)
            state->kind->destroy(state->value);
    }
    g_array_unref(run->states);
    g_tree_unref(run->attachments);
    report_free(run->report);
    scrubber_free(run->scrubber);
    g_clear_error(&run->fault);
    g_rec_mutex_clear(&run->lock);
    g_free(run);
}

bool run_tested_commit(Run *run, ObjectId *commit, GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    Report *report = run->report;
    *commit = report->change.tested;
    if (!object_id_is_set(commit) &&
        !commit_merge(run->view, run->change, commit, &report->change.conflict, error))
        return false;
    report->change.tested = *commit;
    return true;
}

char *run_scrub(const Run *run, const char *text)
{
    if (text == NULL)
        return NULL;
    GString *clean = g_string_new(NULL);
    scrubber_append(run->scrubber, text, strlen(text), clean);
    return g_string_free(clean, FALSE);
}

void run_progress(Run *run, StageId stage, const char *format, ...)
{
    const RunObserver *observer = &run->options.observer;
    if (observer->update == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *activity = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = run_scrub(run, activity);
    observer->update(observer->data, stage, clean);
}

void run_note_fault(Run *run, const GError *error)
{
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&run->lock);
    if (run->fault == NULL && error_is(error, GATE_ERROR_SYSTEM))
        run->fault = g_error_copy(error);
}

void run_attach(Run *run, const char *path, const void *bytes, size_t size)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    string_map_put(run->attachments, path, g_bytes_new(bytes, size));
}

void run_record_environment(Run *run, const char *key, json_t *value)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    json_t *holder = run->report->environment;
    g_auto(GStrv) names = g_strsplit(key, ".", 2);
    if (names[1] != NULL)
        holder = json_object_at(holder, names[0]);
    json_object_set_new(holder, names[1] != NULL ? names[1] : names[0], value);
}

void run_record_command(Run *run, json_t *value)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    json_array_append_new(run->report->commands, value);
}

void run_record_check(Run *run, const char *path, const char *check, bool judges_code)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    FileAccount *account = file_accounts_find(run->report->files, path);
    if (account != NULL)
        file_account_add_check(account, check, judges_code);
}

void run_record_read(Run *run, const json_t *facts, const char *check)
{
    const json_t *read = json_object_get(facts, "read");
    FOR_EACH_MEMBER(path, value, read)
        run_record_check(run, path, check, false);
}

void *run_state(Run *run, const RunState *kind)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    for (unsigned i = 0; i < run->states->len; i++) {
        if (g_array_index(run->states, KeptState, i).kind == kind)
            return g_array_index(run->states, KeptState, i).value;
    }
    const KeptState state = {kind, kind->create(run)};
    g_array_append_val(run->states, state);
    return state.value;
}
