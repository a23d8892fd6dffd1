#include "gate/sandbox/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "gate/base/cancel.h"
#include "gate/base/clock.h"
#include "gate/sandbox/launch.h"
#include "gate/sandbox/network/gateway.h"
#include "gate/sandbox/plan/channel.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    /* For init's own work, before the command and after it. */
    OVERHEAD_MS = 10 * 60 * 1000,
    LOWERED_TIMEOUT_POLL_MS = 100,
};

typedef struct {
    const SandboxJob *job;
    Launch launch;
    Fd ours[STREAM_COUNT], theirs[STREAM_COUNT];
    Gateway *gateway;
    SandboxOutcome *outcome;
    guint64 printed;
    gint64 started_ms, deadline_ms;
    unsigned watched_count;
    bool started, stopping, finished, missed_opens;
} Supervisor;

static void close_stream(Fd *fd)
{
    if (*fd >= 0)
        close(g_steal_fd(fd));
}

static void supervisor_clear(Supervisor *self)
{
    /* All that is left of a finished sandbox is the kernel's tidying up. */
    if (self->finished && self->job->foreground)
        self->launch.pid = 0;
    launch_clear(&self->launch);
    for (int i = 0; i < STREAM_COUNT; i++) {
        close_stream(&self->ours[i]);
        close_stream(&self->theirs[i]);
    }
    g_clear_pointer(&self->gateway, gateway_close);
    g_clear_pointer(&self->outcome, sandbox_outcome_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Supervisor, supervisor_clear)

/* The command gets only pipes: through a terminal or a file of the caller's it could reach out. */
static bool open_streams(Supervisor *self, GError **error)
{
    const PipeEnds *given = self->job->pipes;
    int count = self->job->foreground || given != NULL ? STREAM_COUNT : STDERR_FILENO;
    if (given != NULL &&
        ((self->theirs[STDIN_FILENO] = fcntl(given->input, F_DUPFD_CLOEXEC, 0)) < 0 ||
         (self->theirs[STDOUT_FILENO] = fcntl(given->output, F_DUPFD_CLOEXEC, 0)) < 0))
        return fail_errno(error, "cannot hand the command its pipes");
    for (int i = given != NULL ? STDERR_FILENO : 0; i < count; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return fail_errno(error, "cannot make a pipe");
        self->ours[i] = ends[i == STDIN_FILENO];
        self->theirs[i] = ends[i != STDIN_FILENO];
        fcntl(self->ours[i], F_SETFL, O_NONBLOCK);
    }
    if (!self->job->foreground)
        close_stream(&self->ours[STDIN_FILENO]);
    return true;
}

/* A launcher that is gone already shows in the channel's end, with its error output. */
static bool send_plan(Supervisor *self, Plan *plan, GError **error)
{
    g_auto(Fd) encoded = plan_encode(plan, error);
    if (encoded < 0 || !open_streams(self, error))
        return false;
    channel_send_fd(self->launch.channel, MESSAGE_PLAN, 0, encoded);
    for (int i = 0; i < STREAM_COUNT; i++) {
        int stream = self->theirs[i] >= 0 ? self->theirs[i] : self->theirs[STDOUT_FILENO];
        channel_send_fd(self->launch.channel, MESSAGE_STREAM, i, stream);
    }
    return true;
}

static void stop(Supervisor *self, Limit limit)
{
    if (self->stopping)
        return;
    self->stopping = true;
    self->outcome->limit = limit_keys[limit];
    self->deadline_ms = clock_ms() + OVERHEAD_MS;
    channel_send(self->launch.channel, MESSAGE_STOP, 0, NULL);
}

/* False when there was nothing to read. Past the limit, output is drained and dropped. */
static bool relay_output(Supervisor *self, int stream)
{
    char bytes[CHUNK_SIZE];
    ssize_t size = read(self->ours[stream], bytes, sizeof bytes);
    if (size <= 0)
        return false;
    size_t room = self->job->settings->output - self->printed;
    size_t taken = MIN((size_t)size, room);
    self->printed += taken;
    if (taken > 0 && !self->job->print(self->job->print_data, stream, bytes, taken))
        stop(self, LIMIT_NONE);
    if ((size_t)size > room)
        stop(self, LIMIT_OUTPUT);
    return true;
}

/* Called when the pipe has room for PIPE_BUF bytes. We hold its other end, so no SIGPIPE comes. */
static void relay_input(Supervisor *self)
{
    char bytes[PIPE_BUF];
    ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size <= 0 || !fd_write_all(self->ours[STDIN_FILENO], bytes, (size_t)size))
        close_stream(&self->ours[STDIN_FILENO]);
}

static void note_attempt(Supervisor *self, const Message *message)
{
    /* A tool that looks an allowed host up by itself has done nothing that the policy forbids. */
    bool allowed = message->number == ATTEMPT_LOOKUP && gateway_lists(self->gateway, message->text);
    if (message->number < ATTEMPT_KIND_COUNT)
        sandbox_events_add(self->outcome->events, message->number,
                           allowed || message->kind == MESSAGE_ROUTINE, message->text);
}

static void note_opened(Supervisor *self, const Message *message)
{
    SandboxOutcome *outcome = self->outcome;
    outcome->opened_watched = true;
    if (outcome->snapshot_ms > 0 || self->job->snapshot.folder == NULL)
        return;
    if (text_empty(message->text) || message->number >= self->watched_count)
        self->missed_opens = true;
    else if (outcome->opened_ns[message->number] == 0)
        outcome->opened_ns[message->number] = g_ascii_strtoll(message->text, NULL, 10);
}

static void note_result(Supervisor *self, const Message *message)
{
    SandboxOutcome *outcome = self->outcome;
    const Volume *volume = list_at(self->job->volumes, message->number);
    if (message->kind == MESSAGE_OPENED_WATCHED)
        note_opened(self, message);
    else if (message->kind == MESSAGE_SNAPSHOT && !self->missed_opens)
        outcome->snapshot_ms = MAX(clock_ms() - self->started_ms, 1);
    else if (message->kind == MESSAGE_LIMIT)
        stop(self, MIN(message->number, LIMIT_NONE));
    else if (message->kind == MESSAGE_REMOVED && volume != NULL)
        g_ptr_array_add(volume->copied->removed, g_strdup(message->text));
    else if (message->kind == MESSAGE_LEFT_BEHIND && volume != NULL && volume->is_optional)
        outcome->left_optional = true;
    else if (message->kind == MESSAGE_LEFT_BEHIND)
        text_set(&outcome->left_behind, message->text);
}

static bool take_message(Supervisor *self, GError **error)
{
    Message message;
    g_auto(Fd) fd = -1;
    if (!channel_receive(self->launch.channel, &message, &fd)) {
        g_autofree char *said = launch_error_text(&self->launch);
        return fail(error, GATE_ERROR_SYSTEM, "%s", said);
    }
    switch (message.kind) {
    case MESSAGE_FAILURE:
        return fail(error, GATE_ERROR_SYSTEM, "%s", message.text);
    case MESSAGE_LISTENER:
        gateway_serve(self->gateway, g_steal_fd(&fd), message.number);
        break;
    case MESSAGE_STARTED:
        self->started = true;
        self->started_ms = clock_ms();
        self->deadline_ms = self->started_ms + (gint64)self->job->settings->timeout_ms;
        break;
    case MESSAGE_ATTEMPT:
    case MESSAGE_ROUTINE:
        note_attempt(self, &message);
        break;
    case MESSAGE_FINISHED:
        self->finished = true;
        self->outcome->exit_status = (int)message.number;
        self->outcome->duration_ms = clock_ms() - self->started_ms;
        break;
    default:
        note_result(self, &message);
    }
    return true;
}

/* Waits first for room in the command's input, then for something to put there. */
static struct pollfd watch_input(const Supervisor *self)
{
    struct pollfd room = {self->started ? self->ours[STDIN_FILENO] : -1, POLLOUT};
    return room.fd >= 0 && poll(&room, 1, 0) > 0 ? (struct pollfd){STDIN_FILENO, POLLIN} : room;
}

static void follow_lowered_timeout(Supervisor *self)
{
    const _Atomic guint64 *shared = self->job->lowered_timeout_ms;
    guint64 lowered = shared != NULL && self->started && !self->stopping ? *shared : 0;
    if (lowered > 0 && lowered < self->outcome->timeout_ms) {
        self->outcome->timeout_ms = lowered;
        self->deadline_ms = self->started_ms + (gint64)lowered;
    }
}

static bool poll_once(Supervisor *self, GError **error)
{
    follow_lowered_timeout(self);
    gint64 left_ms = self->deadline_ms - clock_ms();
    if (left_ms <= 0 && (self->stopping || !self->started))
        return fail(error, GATE_ERROR_SYSTEM, "the sandbox does not answer");
    if (left_ms <= 0)
        stop(self, LIMIT_TIMEOUT);

    enum { WATCH_CHANNEL = STREAM_COUNT };
    struct pollfd watches[] = {watch_input(self),
                               {self->ours[STDOUT_FILENO], POLLIN},
                               {self->ours[STDERR_FILENO], POLLIN},
                               [WATCH_CHANNEL] = {self->launch.channel, POLLIN},
                               {cancel_fd(), POLLIN}};
    int longest_ms = self->job->lowered_timeout_ms != NULL ? LOWERED_TIMEOUT_POLL_MS : G_MAXINT;
    poll(watches, G_N_ELEMENTS(watches), (int)CLAMP(left_ms, 0, longest_ms));
    if (watches[STDIN_FILENO].revents != 0 && watches[STDIN_FILENO].events == POLLIN)
        relay_input(self);
    for (int stream = STDOUT_FILENO; stream < STREAM_COUNT; stream++) {
        if (watches[stream].revents != 0)
            relay_output(self, stream);
    }
    return cancel_check(error) &&
           (watches[WATCH_CHANNEL].revents == 0 || take_message(self, error));
}

SandboxOutcome *supervisor_run(const SandboxJob *job, Plan *plan, bool *method_failed,
                               GError **error)
{
    g_auto(Supervisor) self = {job, LAUNCH_INIT, {-1, -1, -1}, {-1, -1, -1}};
    self.outcome = g_new0(SandboxOutcome, 1);
    self.outcome->events = sandbox_events_new();
    self.watched_count = plan->watched->len;
    self.outcome->opened_ns = g_new0(gint64, self.watched_count);
    self.outcome->timeout_ms = job->settings->timeout_ms;
    self.deadline_ms = clock_ms() + OVERHEAD_MS;
    bool alive = launch_start(&self.launch, plan->method, job->foreground, error) &&
                 send_plan(&self, plan, error) &&
                 (self.gateway = gateway_open(job->settings->network, error)) != NULL;
    /* Only now, as the launcher may be a fork. */
    if (job->on_demand != NULL)
        on_demand_start(job->on_demand);
    while (alive && !self.finished)
        alive = poll_once(&self, error);
    if (job->on_demand != NULL)
        on_demand_stop(job->on_demand);
    if (!alive) {
        *method_failed = !self.started && !cancel_requested();
        return NULL;
    }
    while (relay_output(&self, STDOUT_FILENO) || relay_output(&self, STDERR_FILENO))
        ;
    gateway_report(self.gateway, self.outcome->events);
    self.outcome->unreachable = gateway_list_unreachable(self.gateway);
    return g_steal_pointer(&self.outcome);
}
