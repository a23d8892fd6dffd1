/* The parent's side of a worker. It sends a JSON request, a NUL and the change on standard input,
 * and reads back one JSON record a line: any number of {"finding"}, then one closing {"facts"} or
 * {"error"}. */
#include "stages/engine/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "gate/base/cancel.h"
#include "gate/base/clock.h"
#include "gate/base/file.h"
#include "gate/core/change_encoding.h"
#include "stages/engine/fork_server.h"

static int write_request(const Run *run, const json_t *arguments)
{
    g_autoptr(json_t) request = json_object();
    /* A temporary folder's name need not be UTF-8. */
    g_autofree char *directory = g_strescape(view_directory(run->view), NULL);
    json_put_text(request, "view", directory);
    json_put_text(request, "policy", run->policy->source->bytes);
    json_put_text(request, "policy_name", run->policy->source->path);
    json_object_set_new(request, "arguments",
                        arguments != NULL ? json_incref((json_t *)arguments) : json_object());
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    g_autoptr(GString) bytes = g_string_new(text);
    change_encode(run->change, g_string_append_c(bytes, '\0'));
    g_auto(Fd) fd = memfd_create("request", MFD_CLOEXEC);
    bool written = text != NULL && fd >= 0 && fd_write_all(fd, bytes->str, bytes->len) &&
                   lseek(fd, 0, SEEK_SET) == 0;
    return written ? g_steal_fd(&fd) : -1;
}

/* Returns the worker's process id and sets `reply` to the pipe from it, or returns -1. */
static pid_t start(const Run *run, const WorkerJob *job, int *reply)
{
    g_auto(Fd) request = write_request(run, job->arguments);
    int ends[2];
    if (request < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    *reply = ends[0];
    g_auto(Fd) workers_end = ends[1];
    PacketFds fds = {{request, workers_end}, 2};
    g_assert(fds.count + 2 * job->pipe_count <= PACKET_FD_LIMIT);
    for (size_t i = 0; i < job->pipe_count; i++) {
        fds.fds[fds.count++] = job->pipes[i].input;
        fds.fds[fds.count++] = job->pipes[i].output;
    }
    return fork_server_spawn(job->check->name, &fds);
}

static bool read_reply(int fd, gint64 deadline, GString *reply, GError **error)
{
    gint64 start = clock_ms();
    struct pollfd watched[] = {{fd, POLLIN}, {cancel_fd(), POLLIN}};
    while (cancel_check(error)) {
        gint64 left = MIN(deadline - clock_ms(), G_MAXINT);
        if (left <= 0)
            return fail(error, GATE_ERROR_LIMIT, "it ran for more than %d minutes",
                        (int)((clock_ms() - start + 30000) / 60000));
        if (poll(watched, G_N_ELEMENTS(watched), (int)left) <= 0 || watched[0].revents == 0)
            continue;
        char piece[64 * KIB];
        ssize_t got = read(fd, piece, sizeof piece);
        if (got <= 0)
            return got == 0 || fail_errno(error, "cannot read its reply");
        if (reply->len + (size_t)got > WORKER_REPLY_LIMIT)
            return fail(error, GATE_ERROR_LIMIT, "its reply is larger than %zu MiB",
                        WORKER_REPLY_LIMIT / MIB);
        g_string_append_len(reply, piece, got);
    }
    return false;
}

/* Adds the findings and returns the closing record, or NULL if the reply does not end with one. */
static json_t *read_records(const GString *reply, FindingList *findings)
{
    const Blob blob = {NULL, reply->str, reply->len};
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autoptr(json_t) record = json_loadb(line.start, line.length, JSON_ALLOW_NUL, NULL);
        const json_t *finding = json_object_get(record, "finding");
        if (finding == NULL)
            return line.next == blob.size ? g_steal_pointer(&record) : NULL;
        if (!finding_add_from_json(findings, finding, NULL))
            return NULL;
    }
    return NULL;
}

static int reap(pid_t pid)
{
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        ;
    return status;
}

static json_t *conclude(const Check *check, const json_t *closing, int status, GError **error)
{
    json_t *facts = json_object_get(closing, "facts");
    const char *problem = json_get_text(closing, "error");
    if (status == 0 && json_is_object(facts))
        return json_incref(facts);
    if (!cancel_check(error))
        return NULL;
    if (problem != NULL)
        fail(error, CLAMP(json_get_int(closing, "code"), 0, GATE_ERROR_DENIED), "%s", problem);
    else
        fail(error, GATE_ERROR_SYSTEM,
             "The %s worker ended before it was done (%s). Run gate again; if it recurs with "
             "memory to spare, report it as a fault in gate",
             check->name, WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no valid result");
    return NULL;
}

json_t *worker_run_job(const Run *run, const WorkerJob *job, FindingList *findings, GError **error)
{
    const Check *check = job->check;
    g_auto(Fd) pipe_end = -1;
    pid_t pid = start(run, job, &pipe_end);
    if (pid < 0) {
        fail(error, GATE_ERROR_SYSTEM, "cannot start the %s worker (%s). Run gate again",
             check->name, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) reply = g_string_new(NULL);
    bool complete = read_reply(pipe_end, job->deadline, reply, error);
    if (!complete) {
        kill(pid, SIGKILL);
        g_prefix_error(error, "The %s worker was stopped: ", check->name);
    }
    g_autoptr(FindingList) unwanted = finding_list_new();
    g_autoptr(json_t) closing = read_records(reply, findings != NULL ? findings : unwanted);
    int status = reap(pid);
    return complete ? conclude(check, closing, status, error) : NULL;
}

json_t *worker_run(Run *run, const Check *check, const json_t *arguments, FindingList *findings,
                   GError **error)
{
    const WorkerJob job = {check, arguments, clock_ms() + (gint64)WORKER_SECONDS_LIMIT * 1000};
    return worker_run_job(run, &job, findings, error);
}
