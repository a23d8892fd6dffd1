/* Finds a tool behind the programs that only start it: `npx`, `uv run`, `python3 -m`, `timeout 60`.
 */
#pragma once

#include "checks/project/command_line.h"
#include "checks/project/managers/manager.h"

/* If the command starts the tool that the WORDS name, the index of its first argument. Otherwise 0.
 */
size_t command_find_tool(const SimpleCommand *command, const char *words);

/* The index of the word to call an unknown tool by: the first that is no launcher. A wrapper such
 * as `timeout` is the tool here, as it has rule ids of that name. */
size_t command_tool_name(const SimpleCommand *command);
/* The index of the first word that is neither a launcher nor a wrapper. */
size_t command_skip_starters(const SimpleCommand *command);
