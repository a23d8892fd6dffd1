#include "checks/tests/detect/make_target.h"

#include "checks/project/lint_commands.h"
#include "checks/project/make/makefile.h"
#include "checks/tests/runners/invocation.h"
#include "gate/base/regex.h"

static bool does_more_than_lint(const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    FOR_EACH(const SimpleCommand, command, line->commands) {
        if (!command_only_lints(command) &&
            !regex_finds(REGEX("^(echo|printf|true|:)$"),
                         command_word(command, command->program) ?: ":"))
            return true;
    }
    return line->has_errors;
}

static bool may_run_other_suite(const char *text)
{
    g_autoptr(Invocation) invocation = invocation_parse(text);
    return invocation->runner != &runner_exit ||
           regex_finds(REGEX("(?<![\\w./-])(cd|-C|--directory|p?npm|yarn|tox|nox)\\b"), text);
}

static bool runs_tests(const Project *project, const char *goal, bool has_other_suites)
{
    const MakeCall call = {".", .goals = (GStrv)STRINGS(goal)};
    g_autoptr(MakeRun) run = make_run_read(project->view, &project->commit, &call);
    bool does_something = false;
    FOR_EACH(const char, command, run->commands) {
        /* No container starts in the sandbox. */
        if (regex_finds(REGEX("\\b(docker|podman)(-compose)? "), command) ||
            (has_other_suites && may_run_other_suite(command)))
            return false;
        does_something = does_something || does_more_than_lint(command);
    }
    return does_something && string_map_has(run->targets, goal);
}

char *make_target_detect(const Project *project, bool has_other_suites)
{
    FOR_EACH_STRING(goal, STRINGS("test", "check")) {
        if (runs_tests(project, goal, has_other_suites))
            return g_strconcat("make ", goal, NULL);
    }
    return NULL;
}
