#include "gate/base/pipes.h"

#include <fcntl.h>

static bool open_pipe(Fd *input, Fd *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *input = ends[0];
    *output = ends[1];
    return true;
}

bool pipe_ends_open(PipeEnds *one, PipeEnds *other, GError **error)
{
    return (open_pipe(&one->input, &other->output) && open_pipe(&other->input, &one->output)) ||
           fail_errno(error, "cannot make a pipe");
}

void pipe_ends_close(PipeEnds *ends)
{
    G_GNUC_UNUSED g_auto(Fd) input = g_steal_fd(&ends->input);
    G_GNUC_UNUSED g_auto(Fd) output = g_steal_fd(&ends->output);
}
