/* One thing that a step of a CI job does, once its scripts and tasks are followed. */
#pragma once

#include "checks/ci/files/job.h"
#include "checks/lint/linters/linter.h"
#include "checks/tests/runners/invocation.h"

typedef enum {
    CI_OTHER,    /* gate cannot tell what it does */
    CI_PLUMBING, /* it prints, uploads or tidies, and checks nothing */
    CI_GATE,     /* gate itself */
    CI_CHECKOUT,
    CI_CACHE,
    CI_TOOLCHAIN, /* it installs a compiler, a runtime or a package manager */
    CI_SYSTEM,    /* it installs `packages` of the system */
    CI_INSTALL,   /* it installs the project's packages, and `packages` besides */
    CI_BUILD,     /* a package's script that builds */
    CI_COMPILE,   /* it configures or compiles */
    CI_PREPARE,   /* it makes files that the tests need, without the network */
    CI_TEST,
    CI_LINT,
    CI_SCAN, /* it looks for secrets or vulnerable packages */
} CiKind;

typedef struct {
    const CiJob *job; /* both NULL for a command of gate's own */
    const CiStep *step;
    CiKind kind;
    char *text, *dir;
    char *via; /* the step's own command, such as "make test", if it led here; else NULL */
    json_t *env;
    char *tool;             /* "pytest"; for people, and to compare commands */
    Invocation *invocation; /* of a test runner that gate drives, or NULL */
    const Linter *linter;   /* or NULL */
    GStrv packages;
    char *bare;       /* `text` from the name of its program on, without launchers */
    bool is_utility;  /* of CI_OTHER: it changes files or the machine, and is no check */
    bool is_optional; /* a linter of gate's that runs only if it is installed */
    bool is_script;   /* `text` calls a script of package.json */
    /* Why `text` cannot be run by itself as it stands, or NULL. Its flags then mean nothing. */
    const char *obstacle;
} CiCommand;

/* A GPtrArray that owns its CiCommand. */
GPtrArray *ci_commands_new(void);

/* Whether the command looks for faults, or may. */
static inline bool ci_command_checks(const CiCommand *command)
{
    return command->kind == CI_TEST || command->kind == CI_LINT || command->kind == CI_COMPILE ||
           (command->kind == CI_OTHER && !command->is_utility);
}

/* Whether text may go into a policy or a workflow, where it must stay the same text. */
bool ci_text_is_plain(const char *text);
