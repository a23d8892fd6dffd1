#include "gate/cli/commands/doctor/advice.h"

#include "gate/base/glob.h"
#include "gate/base/regex.h"
#include "gate/cli/policy_source.h"
#include "gate/policy/quantity.h"
#include "stages/exec/execution.h"

#define ADD "Add this to " POLICY_PATH ":\n  "

static char *advise_setting(const char *owner, const char *key, const char *value)
{
    return owner != NULL ? g_strdup_printf(ADD "%s: {sandbox: {%s: %s}}", owner, key, value)
                         : g_strdup_printf(ADD "sandbox: {%s: %s}", key, value);
}

static char *advise_item(const char *owner, const char *key, const char *item)
{
    g_autofree char *list = g_strdup_printf("[%s]", item);
    return advise_setting(owner, key, list);
}

static char *double_limit(const SandboxSettings *settings, const char *limit)
{
    if (text_equal(limit, "processes"))
        return g_strdup_printf("%" G_GUINT64_FORMAT, 2 * settings->processes);
    if (strings_contain(STRINGS("timeout", "cpu"), limit))
        return quantity_format_duration(
            2 * (text_equal(limit, "cpu") ? settings->cpu_ms : settings->timeout_ms));
    return quantity_format_size(2 * (text_equal(limit, "memory") ? settings->memory
                                     : text_equal(limit, "disk") ? settings->disk
                                                                 : settings->output));
}

char *advice_for_command(const CommandResult *result, const char *owner)
{
    if (result->limit != NULL) {
        g_autofree char *more = double_limit(&result->events->settings, result->limit);
        return advise_setting(owner, result->limit, more);
    }
    FOR_EACH(const Attempt, attempt, result->events->outcome->events->attempts) {
        bool is_refused = !attempt->routine &&
                          (attempt->kind == ATTEMPT_CONNECTION || attempt->kind == ATTEMPT_LOOKUP);
        g_autofree char *host =
            is_refused ? regex_capture(REGEX("^(\\w[\\w.-]*)(?::\\d+)?\\z"), attempt->subject)
                       : NULL;
        if (host != NULL)
            return advise_item(owner, "network", host);
    }
    return NULL;
}

static char *advise_install(const TestTrial *trial, const Failure *failure)
{
    Strings code = trial->suite->plan->head->runner->sources;
    const char *command = glob_match_paths(code, "a.py")   ? "python3 -m pip install"
                          : glob_match_paths(code, "a.js") ? "npm install --no-save"
                                                           : NULL;
    if (!regex_finds(REGEX("^[\\w@][\\w@./-]*\\z"), failure->subject))
        return NULL;
    if (failure->cause == CAUSE_MISSING_TOOL)
        return g_strdup_printf("Install `%s` in a step before gate.", failure->subject);
    if (failure->cause != CAUSE_MISSING_MODULE || command == NULL)
        return NULL;
    return g_strdup_printf("Declare the package that has `%s` for the tests. Or, with that "
                           "package's name, add this to " POLICY_PATH
                           ":\n  setup: {install: on, run: %s %s}",
                           failure->subject, command, failure->subject);
}

char *advice_for_tests(const TestTrial *trial)
{
    const char *port = json_get_text(trial->bare_facts, "port");
    const char *variable = json_get_text(trial->bare_facts, "variable");
    char *advice = advice_for_command(trial->driven->command ?: trial->bare, NULL);
    if (advice == NULL && (port != NULL || variable != NULL))
        return advise_item(NULL, port != NULL ? "ports" : "env", port ?: variable);
    FOR_EACH(const TestCase, test, trial->driven->results->cases) {
        if (advice == NULL && test->failure != NULL)
            advice = advise_install(trial, test->failure);
    }
    return advice;
}
