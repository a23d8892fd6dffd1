/* What the readers of commands, Makefiles and packages' scripts share. */
#pragma once

#include "checks/change/reach/reach.h"
#include "checks/project/command_line.h"

#define CHECK_TASK "(?:tests?|check|lint|vet|type-?check|(?:unit-?|run-)tests?|test-(?:all|unit))"

struct Reach {
    const CheckInput *input;
    GTree *files;           /* a path, to its Reached */
    GTree *visited;         /* what has been followed, by any text that tells it apart */
    GTree *workspace_tasks; /* the names of scripts that a command runs in other packages */
};

/* Who runs a command, and where. */
typedef struct {
    Reach *reach;
    const char *origin; /* the command that started it all, for messages */
    const char *dir;
    const char *script; /* the file that the command stands in, or NULL */
    const LintCommand *lint;
    const TestSuite *suite;
    bool is_lint;
    bool is_observed; /* its output is compared, so it may be the code under test */
    unsigned depth;
} Caller;

/* Whether the thing is yet to be followed from the caller's folder. From now on it is not. */
bool reach_visit(const Caller *caller, const char *kind, const char *name);
/* Guards the path, the links in it and what they lead to. `what` ends with "that". */
void reach_mark(const Caller *caller, const char *path, int how, const char *what,
                const char *verb);
/* Notes that the change edits a part of the file, which `what` names. */
void reach_mark_part(const Caller *caller, const char *path, const char *what, unsigned line);
/* The text of a file on the base, or NULL. The caller frees it. */
Blob *reach_read(const Caller *caller, const char *path);

/* Each of these marks what it finds, and follows it in turn. */
void reach_follow_line(const Caller *caller, const char *text);
void reach_follow_make(const Caller *caller, Strings arguments);
void reach_follow_make_checks(const Caller *outer, const char *path);
/* `words` start with the program. */
void reach_follow_package_call(const Caller *caller, Strings words);
void reach_follow_package_script(const Caller *outer, const char *manifest, const char *name);

/* A file that a command starts, and one that it is given after `option`, which may be NULL. */
void reach_start_file(const Caller *caller, const char *word, bool by_shell);
void reach_name_file(const Caller *caller, const char *word, const char *option);
/* The scripts that a file of no known form mentions. */
void reach_follow_mentions(const Caller *caller, const char *text);
/* The files that a tool's settings extend or import. */
void reach_follow_settings(const Caller *outer, const char *path);
