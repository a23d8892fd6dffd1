/* Two pipes, for a conversation between two processes. */
#pragma once

#include "gate/base/file.h"

/* What one of the two holds. */
typedef struct {
    Fd input, output;
} PipeEnds;

#define NO_PIPE_ENDS ((PipeEnds){-1, -1})

bool pipe_ends_open(PipeEnds *one, PipeEnds *other, GError **error);
void pipe_ends_close(PipeEnds *ends);
