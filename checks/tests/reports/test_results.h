/* What one run of a test command said, whichever runner and report it came from. */
#pragma once

#include "gate/base/formats/json.h"

typedef enum { OUTCOME_FAILED, OUTCOME_SKIPPED, OUTCOME_PASSED, OUTCOME_COUNT } Outcome;

/* What a failure's text says about it. */
typedef enum {
    CAUSE_OTHER,
    CAUSE_MISSING_MODULE,
    CAUSE_MISSING_TOOL,
    CAUSE_MISSING_NAME,
    CAUSE_SANDBOX,
    CAUSE_LOW_COVERAGE,
    CAUSE_COUNT,
} Cause;

typedef struct {
    char *text; /* as the runner gave it; after failure_summarise, the part that runs are compared
                   by */
    char *excerpt; /* what a reader is shown, or NULL */
    char *path;    /* from the top of the repository, or NULL */
    unsigned line;
    Cause cause;
    char *subject; /* the module, tool or name that is missing, or NULL */
    char *kind;    /* the errors that it raised: "KeyError"; NULL if the text names none */
    GArray *lines; /* unsigned: where in the tests, by the head's lines; 0 for one that it lacks */
    struct {
        char *key; /* the same for the same error from the same place; NULL if that is unknown */
        char *path, *function; /* the project's innermost frame, if it has a part in the error */
        unsigned line;
    } origin;
} Failure;

/* What a failure kept from running, or may have. */
typedef enum {
    HIDDEN_NOTHING,
    HIDDEN_TESTS,    /* those after it */
    HIDDEN_COMMAND,  /* the one that follows the runner */
    HIDDEN_STEPS,    /* the rest of a script or build */
    HIDDEN_COVERAGE, /* the check of a threshold */
    HIDDEN_COUNT,
} Hidden;

/* A unit is what a runner can be asked to run: a file, or a Go package. A case without a name
 * stands for its whole unit, as when that does not load; without a unit too, for the command. */
typedef struct {
    const char *id; /* "unit::name", numbered if it repeats */
    const char *unit, *name;
    Outcome outcome;
    Failure *failure; /* set if it failed */
    bool retried;     /* it passed only when the runner tried it again */
} TestCase;

typedef struct {
    GPtrArray *cases; /* TestCase, in the order of the report */
    size_t counts[OUTCOME_COUNT];
    char *cut_short;  /* why tests are known to be missing, or NULL */
    bool suspect;     /* tests may be missing: only the base can tell */
    char *unfinished; /* the id of the test during which it was stopped, or NULL */
    char *complaint;  /* the excerpt of an error that it printed in place of any result, or NULL */
    Hidden hidden;

    GTree *by_id, *units, *repeats;
    GStringChunk *texts;
} TestResults;

TestResults *test_results_new(void);
void test_results_free(TestResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestResults, test_results_free)

/* `text` is the failure's; it and the unit and name may be NULL. */
TestCase *test_results_add(TestResults *results, const char *unit, const char *name,
                           Outcome outcome, const char *text);
/* "unit::name". The caller frees it. */
char *test_id(const char *unit, const char *name);
/* Keeps the first reason. */
void test_results_cut_short(TestResults *results, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For results whose failures nobody will read. */
void test_results_forget_texts(const TestResults *results);

const TestCase *test_results_find(const TestResults *results, const char *id);

/* What these results say of a case from another run: the same case, or else the failure or skip of
 * its unit or of the command that kept it from running. NULL if they do not know it. */
const TestCase *test_results_match(const TestResults *results, const TestCase *other);

static inline bool test_case_is_command(const TestCase *test)
{
    return test->id[0] == '\0';
}

static inline bool test_case_is(const TestCase *test, Outcome outcome)
{
    return test != NULL && test->outcome == outcome;
}

void test_results_to_json(const TestResults *results, json_t *object);
/* `renames` maps units to the names that they are to have, and may be NULL. */
TestResults *test_results_from_json(const json_t *object, const json_t *renames);
