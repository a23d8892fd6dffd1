#pragma once

#include "gate/base/error.h"
#include "gate/core/conclusion.h"

/* For `run`: the arguments are wrong. */
#define fail_usage(error, ...) (fail(error, GATE_ERROR_INPUT, __VA_ARGS__), EXIT_NO_VERDICT)

typedef struct Subcommand Subcommand;

/* One of gate's commands. Each is a file in commands/ and a row in main.c. */
struct Subcommand {
    const char *name;
    const char *arguments; /* "DIR...", or NULL */
    const char *summary;   /* one line */
    const char *examples;  /* for --help; each line indented by two spaces */
    /* `argv[0]` is the command's name. Returns the exit status; with `error` set, main prints it
     * and exits with EXIT_NO_VERDICT. */
    int (*run)(const Subcommand *self, char **argv, GError **error);
};
