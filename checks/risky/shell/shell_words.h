/* A shell command as one line that a regex can read: its words, unquoted, between single spaces. */
#pragma once

#include "checks/syntax/parser.h"

/* These stand for what the shell fills in. */
#define SHELL_VARIABLE "\x01"
#define SHELL_OUTPUT "\x02"   /* of a command */
#define SHELL_DOWNLOAD "\x03" /* the output of curl or wget */
#define SHELL_SPACE "\x04"    /* a space within a word */

/* Wrappers such as `sudo` and the program's folder are left out. The caller frees it. */
char *shell_words(TSNode command, const Blob *script);
/* One word, or an assignment, in the same form. */
char *shell_word(TSNode word, const Blob *script);

/* Whether what a statement prints comes from a download. */
bool shell_prints_download(TSNode statement, const Blob *script);
