#include "stages/exec/log.h"

#include "gate/base/file.h"
#include "stages/exec/execution.h"

/* The evidence keeps this much of a log's start, and as much of its end. */
#define KEPT_PART_SIZE (2 * MIB)
enum { NAME_LIMIT = 60, SCRIPT_LIMIT = 8000 };

struct CommandLog {
    Run *run;
    ScrubStream *stream;
    GString *log;
};

CommandLog *command_log_new(Run *run)
{
    CommandLog *command_log = g_new(CommandLog, 1);
    *command_log = (CommandLog){run, scrub_stream_new(run->scrubber), g_string_new(NULL)};
    return command_log;
}

void command_log_free(CommandLog *command_log)
{
    scrub_stream_free(command_log->stream);
    g_string_free(command_log->log, TRUE);
    g_free(command_log);
}

bool command_log_print(void *command_log, G_GNUC_UNUSED int stream, const char *bytes, size_t size)
{
    const CommandLog *self = command_log;
    scrub_stream_feed(self->stream, bytes, size, self->log);
    return true;
}

static char *name_log(size_t number, const char *label)
{
    g_autofree char *name = g_ascii_strdown(label, MIN(strlen(label), NAME_LIMIT));
    return g_strdup_printf("logs/%02zu-%s.log", number,
                           g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '-'));
}

static void attach_log(const CommandLog *command_log, const char *name)
{
    GString *log = command_log->log;
    if (log->len > 2 * KEPT_PART_SIZE) {
        g_string_erase(log, KEPT_PART_SIZE, (gssize)(log->len - 2 * KEPT_PART_SIZE));
        g_string_insert(log, KEPT_PART_SIZE, "\n[gate: the middle of this log is left out]\n");
    }
    run_attach(command_log->run, name, log->str, log->len);
}

static json_t *describe_attempts(const SandboxEvents *events)
{
    json_t *attempts = json_array();
    FOR_EACH(const Attempt, attempt, events->attempts) {
        json_t *entry = json_object();
        json_put_text(entry, "kind", attempt_kind_names[attempt->kind]);
        json_put_text(entry, "subject", attempt->subject);
        json_put_bool(entry, "routine", attempt->routine);
        json_array_append_new(attempts, entry);
    }
    return attempts;
}

static json_t *describe(Run *run, const Command *command, const ObjectId *commit,
                        const CommandResult *result)
{
    g_autofree char *clean = run_scrub(run, command->script);
    g_autofree char *script = text_clip(clean, SCRIPT_LIMIT);
    json_t *entry = json_object();
    json_put_text(entry, "stage", stage_names[command->stage]);
    json_put_text(entry, "label", command->label);
    json_put_text(entry, "side", command->side == SIDE_HEAD ? "head" : "base");
    json_put_text(entry, "commit", commit->hex);
    json_put_text(entry, "run", script);
    json_put_text(entry, "dir", command->dir);
    json_put_text(entry, "isolation", result->isolation);
    json_put_text(entry, "image", command->sandbox->image);
    json_put_strings(entry, "network", command->sandbox->network);
    json_put_int(entry, "exit_status", result->exit_status);
    json_put_text(entry, "limit", result->limit);
    json_put_int(entry, "duration_ms", result->duration_ms);
    if (command->sandbox->observe)
        json_object_set_new(entry, "attempts", describe_attempts(result->events->outcome->events));
    return entry;
}

/* Each of these only ever gets weaker in the course of a run. */
static void record_isolation(Run *run, const Command *command, const CommandResult *result)
{
    const json_t *known = run->report->environment;
    if (!text_equal(json_get_text(known, "isolation"), isolation_names[ISOLATION_LANDLOCK]))
        run_record_environment(run, "isolation", json_text(result->isolation));
    Strings reaches = STRINGS("no network", "network for setup", "network for listed hosts");
    int reach = strings_empty(command->sandbox->network) ? 0
                : command->stage == STAGE_SETUP          ? 1
                                                         : 2;
    if (reach > vocabulary_find(reaches, json_get_text(known, "network")))
        run_record_environment(run, "network", json_text(reaches[reach]));
}

bool command_log_record(CommandLog *command_log, const Command *command, const ObjectId *commit,
                        const CommandResult *result, GError **error)
{
    Run *run = command_log->run;
    scrub_stream_finish(command_log->stream, command_log->log);
    g_autofree char *path = g_build_filename(result->folder, "log", NULL);
    if (!file_write(path, command_log->log->str, command_log->log->len, error))
        return false;
    json_t *entry = describe(run, command, commit, result);
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    g_autofree char *label = run_scrub(run, command->label);
    g_autofree char *name = name_log(json_array_size(run->report->commands) + 1, label);
    json_put_text(entry, "log", name);
    attach_log(command_log, name);
    run_record_command(run, entry);
    record_isolation(run, command, result);
    return true;
}
