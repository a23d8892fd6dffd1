/* A project's test suites: the policy's, or else those that its files show. */
#pragma once

#include "checks/tests/runners/invocation.h"
#include "gate/policy/policy.h"

typedef struct {
    int index; /* in the policy's list, or -1 if it was detected */
    TestSuite settings;
    char *name, *run, *dir;
    /* These differ only if the change edits a script of package.json. */
    Invocation *base, *head;
    bool is_optional; /* see Runner */
    char *workspace;  /* its folder, if the suite is one member's part of its command; or NULL */
} FoundSuite;

/* A GPtrArray that owns its FoundSuite. Both projects must be listed. */
GPtrArray *suites_find(const Policy *policy, const Project *base, const Project *head);

/* A linter that stands in a suite's script, as in `xo && ava`. The tests run without it. */
typedef struct {
    char *dir, *command;
} ScriptLinter;

/* The ScriptLinter of all of the base's suites, in an array that owns them. The lint stage must run
 * each, whatever the policy's `lint` says, as nothing else does. */
GPtrArray *suites_find_linters(const Policy *policy, const Project *base);

/* Whether a file of the repository is one of the suite's tests, helpers or runner's settings. */
bool suite_owns(const FoundSuite *suite, const char *path);

/* Whether its tests are in the language of this code. A command that gate does not know may test
 * anything in its folder. */
bool suite_takes_language(const FoundSuite *suite, const char *path);
/* Whether this code, be it a test or not, is part of the project that the suite tests. */
bool suite_includes(const FoundSuite *suite, const Project *project, const char *path);
/* Whether its results name each test, so that one that goes is missed. */
bool suite_names_tests(const FoundSuite *suite);

/* The unit that the test file at `path` is, or is part of; NULL for any other file. The caller
 * frees it. */
char *suite_unit_of(const FoundSuite *suite, const Project *project, const char *path);
