/* A shell command line from a policy or a package's script, read with the bash grammar. */
#pragma once

#include "gate/base/text.h"

typedef struct {
    const char *text;  /* as written, quotes and all */
    size_t start, end; /* in the line */
} ShellWord;

/* A program with its arguments. Redirections are no part of it. */
typedef struct {
    GPtrArray *words; /* ShellWord */
    size_t program; /* the index of the first that sets no variable; it may be the last plus one */
    size_t start, end;    /* in the line */
    bool may_repeat;      /* it stands in a loop or a function */
    bool in_other_folder; /* a `cd` may have left the folder that the line starts in */
    bool is_followed;     /* by another command, after `&&`, `;` or a line break */
} SimpleCommand;

typedef struct {
    GPtrArray *commands;          /* SimpleCommand, in order, without those that are substituted */
    const SimpleCommand *opening; /* the first, if the line starts with it; otherwise NULL */
    bool is_chain;   /* the line is programs joined by `&&`, in one folder, and nothing else */
    bool is_simple;  /* and there is only one */
    bool has_errors; /* so commands may be missing */
    GStringChunk *texts;
} CommandLine;

/* A command that does not parse has no words. Placeholders such as `{files}` are words. */
CommandLine *command_line_parse(const char *text);
void command_line_free(CommandLine *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandLine, command_line_free)

/* The program or keyword that the line starts with, or NULL. The caller frees it. */
char *command_line_program(const char *text);

/* NULL past the last. */
static inline const char *command_word(const SimpleCommand *command, size_t index)
{
    const ShellWord *word = list_at(command->words, index);
    return word != NULL ? word->text : NULL;
}

/* A word as the shell would pass it on. The caller frees it. */
char *shell_unquote(const char *word);
