#include "checks/tests/results/hidden.h"

#include "checks/project/command_line.h"
#include "checks/syntax/cache.h"
#include "checks/tests/edits/declarations.h"
#include "gate/base/regex.h"

/* A script, a task or a build's later phases: all may have steps that wait for the tests. */
static bool has_own_steps(const SimpleCommand *command)
{
    const GRegex *steps = REGEX(
        "^(\\S*/)?(g?make|just|task|tox|nox|rake|(ba|da|z)?sh|(p?npm|yarn|bun|composer) "
        "(run\\S*|test)|mvnw? .*\\b(verify|package|install)|gradlew? .*\\b(build|check))( |$)|"
        "^(?!\\S*(\\bbin/(?!test|ci|check)|mvnw|gradlew))\\S*/");
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = command->program; i < command->words->len; i++)
        g_string_append_printf(words, "%s ", command_word(command, i));
    return regex_finds(steps, words->str);
}

static bool names_report(const SimpleCommand *command)
{
    FOR_EACH(const ShellWord, word, command->words) {
        if (strstr(word->text, "{report}") != NULL)
            return true;
    }
    return false;
}

/* For a command that gate does not drive. Its tests are where `{report}` is, or else anywhere. */
static Hidden find_later_steps(const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    const SimpleCommand *tests = NULL;
    FOR_EACH(const SimpleCommand, command, line->commands) {
        if (tests == NULL && names_report(command))
            tests = command;
    }
    FOR_EACH(const SimpleCommand, command, line->commands) {
        bool may_test = tests != NULL
                            ? command == tests
                            : !regex_finds(REGEX("^(cd|mkdir|rm|cp|export|set|echo|source|\\.)$"),
                                           command_word(command, command->program) ?: "set");
        if (may_test && command->is_followed)
            return HIDDEN_COMMAND;
        if (may_test && has_own_steps(command))
            return HIDDEN_STEPS;
    }
    return line->has_errors ? HIDDEN_STEPS : HIDDEN_NOTHING;
}

static bool lacks_declared_test(const FailedRun *run, const char *unit)
{
    g_autofree char *text = project_read(run->project, run->dir, unit);
    g_autoptr(Outline) outline = outline_cached(unit, text);
    FOR_EACH(const Item, declared, outline->tests) {
        bool reported = false;
        FOR_EACH(const TestCase, test, run->results->cases)
            reported = reported || (text_equal(test->unit, unit) &&
                                    declaration_is_named(declared->name, test->name));
        if (!reported)
            return true;
    }
    return outline->tests->len == 0;
}

/* Maven and Gradle leave out the modules that come after one with a failure. */
static char *module_of(const char *unit)
{
    return regex_capture(REGEX("^(.*?)src/test/"), unit);
}

static const TestCase *last_to_run(const TestResults *results)
{
    size_t count = results->cases->len;
    while (count > 1 && test_case_is(results->cases->pdata[count - 1], OUTCOME_SKIPPED))
        count--;
    return results->cases->pdata[count - 1];
}

static bool is_unreported(const FailedRun *run, const char *unit)
{
    g_autofree char *path = path_join(run->dir, unit);
    return !string_map_has(run->results->units, unit) && project_has(run->project, path);
}

static bool has_idle_module(const FailedRun *run)
{
    g_autoptr(GTree) modules = string_map_new(NULL);
    FOR_EACH_NODE(unit, run->results->units) {
        g_autofree char *module = module_of(g_tree_node_key(unit));
        if (module != NULL)
            string_map_put(modules, module, NULL);
    }
    FOR_EACH_STRING(unit, run->units) {
        g_autofree char *module = module_of(unit);
        if (module != NULL && g_tree_nnodes(modules) > 0 && !string_map_has(modules, module) &&
            is_unreported(run, unit))
            return true;
    }
    return false;
}

static bool may_have_stopped(const FailedRun *run)
{
    const TestResults *results = run->results;
    const TestCase *last = last_to_run(results);
    if (has_idle_module(run))
        return true;
    if (last->outcome != OUTCOME_FAILED)
        return false;
    FOR_EACH_STRING(unit, run->units) {
        if (is_unreported(run, unit))
            return true;
    }
    return last != results->cases->pdata[results->cases->len - 1] ||
           lacks_declared_test(run, last->unit);
}

static bool asks_to_stop(const char *command)
{
    return regex_finds(REGEX("(?<!\\S)--?(exitfirst|maxfail|bail|fail-?fast|stop-on-\\w+|"
                             "D\\S*skipAfterFailureCount)\\b|\\bpy\\.?test\\b.* -[qsv]*x"),
                       command);
}

Hidden hidden_by_failure(const FailedRun *run)
{
    const Invocation *invocation = run->invocation;
    const Runner *runner = invocation->runner;
    if (runner->words != NULL) {
        if (invocation->has_following_command)
            return HIDDEN_COMMAND;
        if (invocation->may_stop_early || (runner->report_files != NULL && has_idle_module(run)))
            return HIDDEN_TESTS;
        return runner->hidden_by_failure != NULL ? runner->hidden_by_failure(invocation)
                                                 : HIDDEN_NOTHING;
    }
    /* TAP has a plan, by which a run that stopped early is known. */
    if (asks_to_stop(invocation->before) ||
        (runner == &runner_junit && run->status != 0 && may_have_stopped(run)))
        return HIDDEN_TESTS;
    return run->status != 0 ? find_later_steps(invocation->before) : HIDDEN_NOTHING;
}
