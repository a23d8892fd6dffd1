/* What ordinary tools do all the time. It is listed in the report, and raises nothing. */
#pragma once

#include <stdbool.h>

bool routine_lookup(const char *name);
/* For a path outside every volume. */
bool routine_write(const char *path);
/* For a path below the home: all is routine but what a later login would run or trust. */
bool routine_write_in_home(const char *path);

/* Their opposites, which can only be meant to gain privileges. */
bool program_gains_privileges(const char *path);
bool socket_gains_privileges(const char *path);
