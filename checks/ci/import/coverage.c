#include "checks/ci/import/coverage.h"

#include "checks/ci/commands/arguments.h"
#include "checks/ci/import/variables.h"
#include "gate/base/regex.h"

enum { QUOTED_LIMIT = 100 };

#define say(coverage, ...) (text_setf(why, __VA_ARGS__), coverage)

/* The first variable of a test that gate does not give it, or NULL. The caller frees it. */
static char *find_lost_variable(const GateCommands *own, const CiCommand *twin,
                                const CiCommand *command)
{
    const FoundSuite *suite = gate_commands_suite_of(own, twin);
    Strings given = suite != NULL ? suite->settings.sandbox.env : NULL;
    g_autoptr(json_t) variables = suite != NULL ? ci_variables_of(command) : NULL;
    FOR_EACH_MEMBER(name, value, variables) {
        const char *set = g_environ_getenv((char **)given, name);
        /* A service has another address in the sandbox. */
        if ((set != NULL &&
             (text_equal(set, json_string_value(value)) || strstr(set, "127.0.0.1"))) ||
            strings_contain(given, name) || json_object_get(twin->env, name) != NULL)
            continue;
        return json_is_null(value) ? g_strdup_printf("%s, which is a secret or is computed", name)
                                   : g_strdup_printf("the variable %s", name);
    }
    return NULL;
}

static CiCoverage compare(const GateCommands *own, const CiCommand *twin, const CiCommand *command,
                          char **why)
{
    g_autofree char *text = text_clip(twin->text, QUOTED_LIMIT);
    g_autofree char *beyond = ci_arguments_beyond(command, twin);
    g_autofree char *narrower = ci_arguments_beyond(twin, command);
    /* Files and folders only choose a part of what gate runs. */
    bool is_part = !regex_finds(REGEX("(^| )['\"]?-"), beyond) &&
                   (command->linter != NULL || strspn(narrower, "./") == strlen(narrower));
    if (*beyond != '\0' && !is_part && command->obstacle == NULL)
        return say(CI_PARTLY_COVERED, "gate runs `%s`, without `%s`", text, beyond);
    if (*beyond != '\0' && !is_part)
        return say(CI_PARTLY_COVERED, "gate runs `%s`; the options are not copied, as %s", text,
                   command->obstacle);
    g_autofree char *dropped = ci_dropped_check(command, twin);
    if (dropped != NULL)
        return say(CI_PARTLY_COVERED, "gate runs `%s`, without `%s`", text, dropped);
    g_autofree char *lost = find_lost_variable(own, twin, command);
    if (lost != NULL)
        return say(CI_PARTLY_COVERED, "gate runs `%s`, without %s", text, lost);
    return say(CI_COVERED, "gate runs `%s`", text);
}

static const char *find_compiling_suite(const GateCommands *own, const CiCommand *command)
{
    if (regex_finds(REGEX(" --((all-|no-default-)?features|target)\\b"), command->text))
        return NULL;
    FOR_EACH(const FoundSuite, suite, own->suites) {
        const Runner *runner = suite->base->runner;
        if (runner->compiles || runner->builds_first)
            return suite->run;
    }
    return NULL;
}

static const char *explain_gap(const CiCommand *command)
{
    if (command->is_utility)
        return "gate's job does not change files or the machine in this way";
    if (command->obstacle != NULL)
        return command->obstacle;
    if (command->kind == CI_TEST)
        return "gate can run it; if it works in the sandbox, add it under `test`";
    if (command->kind == CI_LINT)
        return "gate can run it; install it, and add it under `lint`";
    if (command->kind == CI_OTHER)
        return "gate does not know what it does; if it is a check, add it under `test` or `lint`";
    if (command->kind == CI_COMPILE || command->kind == CI_BUILD)
        return "gate does not build in this way; if that is a check, add it under `lint`";
    return "none of the checks that gate runs is known to need it";
}

CiCoverage ci_coverage_of(const GateCommands *own, const CiCommand *command, char **why)
{
    if (command->kind == CI_PLUMBING)
        return say(CI_NO_CHECK, "it cannot fail a change");
    if (command->kind == CI_SCAN)
        return say(CI_COVERED, "gate checks the packages and the secrets that a change adds");
    const CiCommand *twin = gate_commands_find(own, command);
    if (twin != NULL)
        return compare(own, twin, command, why);
    const char *suite = command->kind == CI_COMPILE ? find_compiling_suite(own, command) : NULL;
    if (suite != NULL)
        return say(CI_COVERED, "gate builds for `%s`", suite);
    return say(CI_NOT_COVERED, "%s", explain_gap(command));
}
