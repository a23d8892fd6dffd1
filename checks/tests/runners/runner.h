/* A test runner that gate can drive. A new one is a file here and a row in runner.c. */
#pragma once

#include "checks/project/launchers.h"
#include "checks/project/settings.h"
#include "checks/project/tree.h"
#include "checks/tests/reports/reports.h"
#include "checks/tests/runners/selection.h"
#include "gate/base/embed.h"

/* Where a script is to put its report, as the shell and as the host name it. */
#define REPORT_WORD "\"$GATE_OUT/report\""
#define REPORT_FILE "out/report"
/* The same for what probes write. */
#define TRACE_WORD "\"$GATE_OUT/trace\""
#define TRACE_FILE "out/trace"

/* A file of reporters/, which is built into the binary and loaded by the project's runner. */
typedef struct {
    const char *name, *text;
} Reporter;

#define REPORTER(symbol, file)                                                                     \
    EMBED(symbol##_text, "checks/tests/runners/reporters/" file);                                  \
    static const Reporter symbol = {file, symbol##_text}
/* The same for one that the runners of other files load too. */
#define SHARED_REPORTER(symbol, file)                                                              \
    EMBED(symbol##_text, "checks/tests/runners/reporters/" file);                                  \
    const Reporter symbol = {file, symbol##_text}

typedef struct Runner Runner;

/* How a runner takes part in comparing behaviour. In the templates, @body, @title and @name (which
 * is fit for an identifier) are a test's; @call is an expression, and @value or @error its outcome.
 */
typedef struct {
    /* NULL if the runner's reporter starts the driver. Otherwise a test file that does. */
    const char *stub;
    /* The stub's first line, if it needs one; `require` where the tests have no `import`. */
    const char *import, *require;
    /* It starts slowly and gives JavaScript nothing that Node.js alone does not. */
    bool is_dispensable;
    const char *test, *equals, *raises, *rejects;
    const char *equals_strictly; /* NULL if `equals` is strict */
    const char *assertions;      /* a line that @load those, or NULL */
} DriverHost;

/* A shell command, cut around the runner's arguments so that gate can add its own. */
typedef struct {
    const Runner *runner;
    char *before;    /* up to the runner's name: "tsc && c8 mocha" */
    GStrv arguments; /* as written, quotes and all */
    char *after;     /* " && echo done" */
    bool selectable; /* it can be asked for some of its units */
    bool has_following_command;
    bool is_enclosed;    /* `after` closes a bracket or an `if` that `before` opens */
    bool needs_packages; /* it is the text of a package's script, and finds programs as that does */
    bool is_plug_and_play;
    bool may_stop_early; /* its settings let one failure keep other tests from running */
    GStrv packages;      /* the names of the project's own, where its products need them */

    /* These are known only where it is resolved, and do not travel as JSON. */
    GPtrArray *linters; /* the commands that were taken out of it, for the lint stage to run */
    GRegex *test_files; /* what the runner's own settings say that they are; or NULL */
} Invocation;

/* A build of the head's tree, as it stood before any test ran, beside a tree that is to start from
 * it. */
typedef struct {
    const Invocation *invocation;
    GTree *files; /* the path of all that it wrote, to its time: a gint64 of nanoseconds */
    const GPtrArray *differences; /* the paths that the other tree has otherwise, or lacks */
    bool lacks_files;             /* the other tree has fewer */
    gint64 first_read_ns;         /* of a file that differs; G_MAXINT64 if it read none */
} EarlierBuild;

/* What of a runner's build may serve another tree. That is only what the build tool is sure to make
 * again when a file that went into it is newer, or gone. */
typedef struct {
    /* Globs of absolute paths. To run or write one shows that the first test is about to start. */
    Strings test_programs, test_writes;
    /* Patterns of paths: the files whose edits the tool follows into what is kept; and those, or
     * NULL, of which that holds only for inert edits. */
    const char *follows, *follows_inert;
    const char
        *inert; /* a pattern of the passages that count as that; NULL for functions' bodies */
    const char *prelude; /* for the shell, before a command that starts from them; or NULL */
    /* Adds the keys of `files` that are kept. */
    void (*choose)(const EarlierBuild *build, GPtrArray *kept);
} Products;

struct Runner {
    const char *name;
    const char *words; /* the WORDS that start it; NULL for a format */
    Strings manifests; /* names of files that make a folder a project, beside the managers' */
    Strings sources;   /* globs of the code that it tests */
    const SettingsFile *settings; /* one that is a whole file changes sides with the tests */

    /* The command for a folder of the base with signs of this runner, or NULL. */
    char *(*detect)(const Project *project, const char *dir);
    /* Whether these arguments have it run tests, and not only build. NULL if any do. */
    bool (*runs_tests)(Strings arguments);
    /* Adds what the project's settings say. False if they show that the command, though named like
     * this runner, starts something else. May be NULL. */
    bool (*read_settings)(Invocation *invocation, const Project *project, const char *dir);
    /* Whether it runs the file at `path`, from its folder. NULL if it cannot choose files. */
    bool (*runs_file)(const Invocation *invocation, const char *path);
    /* Whether the command has a choice of files that gate's could only add to. May be NULL. */
    bool (*has_own_choice)(Strings arguments);
    /* For a runner whose units are folders: the file that makes a folder another project. */
    const char *module_file;
    bool excludes;      /* it can run all but some units */
    bool selects_names; /* it can run single tests */
    bool
        builds_first; /* its script does more than the user's command, so a person needs that too */
    bool reports_programs;     /* and not the cases inside them */
    bool compiles;             /* so a later run gains by starting from its build */
    bool runs_trials;          /* one process can try many mutants: see selection.h */
    bool trials_share_modules; /* with the state that is in them */
    bool has_display_names;    /* so a report may not call a test what its text does */
    /* Once detected, it holds only changes to its own code for not being able to run. */
    bool is_optional;
    int no_tests_status;
    /* What it leaves undone once a test has failed. May be NULL. */
    Hidden (*hidden_by_failure)(const Invocation *invocation);

    const Products *products; /* NULL if every tree is built from the start */
    /* Whether each unit is built and run by itself, with only the file system in common, and the
     * command can leave out exactly the units that it is told to. May be NULL. */
    bool (*isolates_units)(const Invocation *invocation);

    const Reporter *const *reporters; /* for $GATE_IN; ends with NULL */
    const DriverHost *driver;         /* NULL if its language has none */
    void (*write_script)(GString *script, const Invocation *invocation, const Selection *selection);
    /* What a person types to run one test, or one unit. */
    void (*write_reproduction)(GString *command, const Invocation *invocation,
                               const TestCase *test);

    const char *report_files; /* a glob of its reports, if it cannot be told where to put them */
    ReportReader *read;       /* NULL if there is only the exit status */
    ReportReader *read_log;   /* for when there is no report file; may be NULL */
};

static inline bool runner_names_tests(const Runner *runner)
{
    return runner->read != NULL && !runner->reports_programs;
}

/* For commands that are known only by how they report. */
extern const Runner runner_junit, runner_tap, runner_exit;

/* The `sources` of the runners for C and C++, of which a project needs only one. */
extern const char *const native_sources[];
/* Where they build, unless the command says. */
#define OWN_BUILD_FOLDER "build-gate"

/* Ends with NULL. */
extern const Runner *const runners[];
const Runner *runner_find(const char *name);

/* The rows of every runner and of the other tools, each with its `tool`. Ends with a zero row. */
const SettingsFile *test_settings(void);
