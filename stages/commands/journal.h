/* A command's scrubbed output, and its entry in the report. */
#pragma once

#include "stages/command.h"

typedef struct Journal Journal;

Journal *journal_new(Run *run);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* For SandboxJob's `print`. */
bool journal_print(void *journal, int stream, const char *bytes, size_t size);

/* Writes the log into the result's folder, and puts the command in the report and the evidence. */
bool journal_record(Journal *journal, const Command *command, const ObjectId *commit,
                    const CommandResult *result, GError **error);
