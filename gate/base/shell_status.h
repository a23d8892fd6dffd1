/* What a shell exits with when a command could not start, or was killed. */
#pragma once

#include <stdbool.h>

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

static inline bool shell_could_not_start(int status)
{
    return status == EXIT_NOT_EXECUTABLE || status == EXIT_NOT_FOUND;
}
