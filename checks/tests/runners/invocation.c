#include "checks/tests/runners/invocation.h"

#include "checks/project/launchers.h"
#include "checks/project/package_scripts.h"
#include "gate/base/formats/json_decode.h"
#include "gate/base/regex.h"

void invocation_free(Invocation *invocation)
{
    g_free(invocation->before);
    g_strfreev(invocation->arguments);
    g_free(invocation->after);
    g_strfreev(invocation->packages);
    g_clear_pointer(&invocation->linters, g_ptr_array_unref);
    g_clear_pointer(&invocation->test_files, g_regex_unref);
    g_free(invocation);
}

static Invocation *invocation_new(const Runner *runner, const char *before, size_t length)
{
    Invocation *invocation = g_new(Invocation, 1);
    *invocation = (Invocation){runner, g_strndup(before, length), g_new0(char *, 1), g_strdup("")};
    return invocation;
}

static Invocation *invocation_of_format(const Runner *runner, const char *command)
{
    Invocation *invocation = invocation_new(runner, command, strlen(command));
    invocation->selectable = strstr(command, "{tests}") != NULL;
    return invocation;
}

/* `first` is the index of the runner's first argument. */
static Invocation *cut(const Runner *runner, const char *line, const SimpleCommand *command,
                       size_t first)
{
    const ShellWord *name = command->words->pdata[first - 1];
    Invocation *invocation = invocation_new(runner, line, name->end);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (size_t i = first; i < command->words->len; i++) {
        if (!text_equal(command_word(command, i), "{tests}"))
            g_strv_builder_add(arguments, command_word(command, i));
    }
    g_strfreev(invocation->arguments);
    invocation->arguments = g_strv_builder_end(arguments);
    text_set(&invocation->after, line + command->end);
    invocation->has_following_command = command->is_followed;
    g_autoptr(CommandLine) start = command_line_parse(invocation->before);
    invocation->is_enclosed = start->has_errors;
    invocation->selectable =
        runner->runs_file != NULL && !command->in_other_folder &&
        (runner->has_own_choice == NULL || !runner->has_own_choice((Strings)invocation->arguments));
    return invocation;
}

/* A shell's script may be named like a runner, and need not pass arguments on. */
static bool is_given_to_shell(const SimpleCommand *command, size_t first)
{
    while (first > command->program &&
           !regex_finds(REGEX("(^|/)(ba)?sh$"), command_word(command, first - 1)))
        first--;
    return first > command->program;
}

Invocation *invocation_parse(const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    g_autoptr(Invocation) found = NULL;
    FOR_EACH(const SimpleCommand, command, line->commands) {
        FOR_EACH_ROW(Runner, runner, runners) {
            size_t first = command_find_tool(command, runner->words);
            if (first == 0 || is_given_to_shell(command, first))
                continue;
            g_autoptr(Invocation) candidate = cut(runner, text, command, first);
            if (runner->runs_tests != NULL && !runner->runs_tests((Strings)candidate->arguments))
                continue;
            /* One report cannot speak for two runs. */
            if (found != NULL || command->may_repeat)
                return invocation_of_format(&runner_exit, text);
            found = g_steal_pointer(&candidate);
            break;
        }
    }
    return found != NULL ? g_steal_pointer(&found) : invocation_of_format(&runner_exit, text);
}

Invocation *invocation_resolve(const TestSuite *suite, const Project *project, const char *dir)
{
    if (suite->format == TEST_FORMAT_TAP)
        return invocation_of_format(&runner_tap, suite->run);
    if (suite->format == TEST_FORMAT_EXIT)
        return invocation_of_format(&runner_exit, suite->run);
    if (test_suite_has_report(suite))
        return invocation_of_format(&runner_junit, suite->run);
    g_autoptr(json_t) manifest = package_json_read(project, dir);
    g_autoptr(GPtrArray) linters = paths_new();
    g_autofree char *expanded = package_scripts_split(manifest, suite->run, linters);
    g_autoptr(Invocation) invocation = invocation_parse(expanded);
    const Runner *runner = invocation->runner;
    if (runner->read_settings != NULL && !runner->read_settings(invocation, project, dir)) {
        invocation_free(invocation);
        invocation = invocation_of_format(&runner_exit, expanded);
    }
    bool is_split = linters->len > 0 && !text_equal(expanded, "true");
    if (invocation->runner == &runner_exit && !is_split)
        return invocation_of_format(&runner_exit, suite->run);
    invocation->linters = g_steal_pointer(&linters);
    invocation->needs_packages = invocation->runner == &runner_exit;
    invocation->is_plug_and_play = manifest != NULL && package_is_plug_and_play(project, dir);
    return g_steal_pointer(&invocation);
}

bool invocations_run_alike(const Invocation *one, const Invocation *other)
{
    return one->runner == other->runner &&
           g_strv_equal((Strings)one->arguments, (Strings)other->arguments);
}

char *invocation_program(const Invocation *invocation)
{
    return command_line_program(invocation->before) ?: g_strdup("sh");
}

json_t *invocation_to_json(const Invocation *invocation)
{
    json_t *object = json_object();
    json_put_text(object, "runner", invocation->runner->name);
    json_put_text(object, "before", invocation->before);
    json_put_strings(object, "arguments", (Strings)invocation->arguments);
    json_put_strings(object, "packages", (Strings)invocation->packages ?: STRINGS(NULL));
    json_put_text(object, "after", invocation->after);
    json_put_bool(object, "selectable", invocation->selectable);
    json_put_bool(object, "has_following_command", invocation->has_following_command);
    json_put_bool(object, "is_enclosed", invocation->is_enclosed);
    json_put_bool(object, "needs_packages", invocation->needs_packages);
    json_put_bool(object, "is_plug_and_play", invocation->is_plug_and_play);
    json_put_bool(object, "may_stop_early", invocation->may_stop_early);
    return object;
}

Invocation *invocation_from_json(const json_t *json, GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    const char *runner, *before, *after;
    if (!json_decode(json, error, JSON_TEXT("runner", &runner), JSON_TEXT("before", &before),
                     JSON_TEXTS("arguments", &invocation->arguments), JSON_TEXT("after", &after),
                     JSON_TEXTS("packages", &invocation->packages),
                     JSON_BOOL("selectable", &invocation->selectable),
                     JSON_BOOL("needs_packages", &invocation->needs_packages),
                     JSON_BOOL("is_plug_and_play", &invocation->is_plug_and_play),
                     JSON_BOOL("may_stop_early", &invocation->may_stop_early),
                     JSON_BOOL("is_enclosed", &invocation->is_enclosed),
                     JSON_BOOL("has_following_command", &invocation->has_following_command)))
        return NULL;
    invocation->before = g_strdup(before);
    invocation->after = g_strdup(after);
    invocation->runner = runner_find(runner);
    if (invocation->runner == NULL)
        return fail_null(error, GATE_ERROR_INPUT, "`%s` is no runner", runner);
    return g_steal_pointer(&invocation);
}
