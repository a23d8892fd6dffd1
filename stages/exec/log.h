/* A command's scrubbed output, and its entry in the report. */
#pragma once

#include "stages/exec/command.h"

typedef struct CommandLog CommandLog;

CommandLog *command_log_new(Run *run);
void command_log_free(CommandLog *command_log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandLog, command_log_free)

/* For SandboxJob's `print`. */
bool command_log_print(void *command_log, int stream, const char *bytes, size_t size);

/* Writes the log into the result's folder, and puts the command in the report and the evidence. */
bool command_log_record(CommandLog *command_log, const Command *command, const ObjectId *commit,
                        const CommandResult *result, GError **error);
