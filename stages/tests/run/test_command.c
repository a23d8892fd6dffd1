#include "stages/tests/run/test_command.h"

#include "checks/project/package_scripts.h"
#include "checks/tests/checks.h"
#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"

/* The kernel takes no longer argument than 128 KiB. */
#define INLINE_SCRIPT_LIMIT (100 * KIB)

static char *label_of(const Suite *suite, const Scenario *scenario)
{
    const char *mixed =
        scenario->tests == SIDE_BASE ? " with the old tests" : " with the new tests";
    return g_strconcat(suite->plan->name, scenario->tests != scenario->code ? mixed : "",
                       scenario->code == SIDE_BASE ? " on the base" : "", NULL);
}

void test_command_clear(TestCommand *prepared)
{
    g_free(prepared->label);
    g_free(prepared->inputs);
    if (prepared->script != NULL)
        g_string_free(prepared->script, true);
    g_strfreev(prepared->collect);
}

bool test_command_add_input(const TestCommand *prepared, const char *name, const char *text,
                            GError **error)
{
    g_autofree char *path = g_build_filename(prepared->inputs, name, NULL);
    return file_write(path, text, strlen(text), error);
}

static bool write_inputs(TestCommand *prepared, const Runner *runner, const Selection *selection,
                         GError **error)
{
    prepared->inputs = scratch_folder("tests", error);
    g_autofree char *selected = json_format(selection);
    if (prepared->inputs == NULL ||
        !test_command_add_input(prepared, "selection.json", selected, error))
        return false;
    FOR_EACH_ROW(Reporter, reporter, runner->reporters) {
        if (!test_command_add_input(prepared, reporter->name, reporter->text, error))
            return false;
    }
    if (prepared->script->len <= INLINE_SCRIPT_LIMIT)
        return true;
    bool written = test_command_add_input(prepared, "script", prepared->script->str, error);
    g_string_assign(prepared->script, ". \"$GATE_IN/script\"");
    return written;
}

static const char *report_files(const Suite *suite, const Invocation *invocation)
{
    return suite->settings.report ?: invocation->runner->report_files;
}

static GStrv files_to_collect(const Suite *suite, const Invocation *invocation)
{
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    const char *written[] = {report_files(suite, invocation), suite->settings.coverage};
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        if (written[i] == NULL)
            continue;
        g_autofree char *path = path_join(suite->plan->dir, written[i]);
        g_autofree char *anchored = g_strconcat("/", path, NULL);
        g_strv_builder_add(globs, anchored);
    }
    return g_strv_builder_end(globs);
}

bool test_command_prepare(TestCommand *prepared, const Suite *suite, const Scenario *scenario,
                          const Invocation *invocation, Selection *selection, GError **error)
{
    prepared->invocation = invocation;
    prepared->selection = selection;
    prepared->label = label_of(suite, scenario);
    prepared->collect = files_to_collect(suite, invocation);
    prepared->script = g_string_new(invocation->needs_packages ? NPM_PRELUDE : NULL);
    invocation->runner->write_script(prepared->script, invocation, selection);
    g_string_append(prepared->script, invocation->after);
    if (!write_inputs(prepared, invocation->runner, selection, error))
        return false;
    prepared->command = (Command){
        .stage = suite->stage,
        .label = prepared->label,
        .side = scenario->code,
        .commit = &scenario->commit,
        .script = prepared->script->str,
        .dir = text_equal(suite->plan->dir, ".") ? NULL : suite->plan->dir,
        .inputs = prepared->inputs,
        .collect = (Strings)prepared->collect,
        .sandbox = &suite->settings.sandbox,
        .timeout_ms = suite->settings.timeout_ms,
    };
    return true;
}

json_t *test_command_describe_output(const Suite *suite, const CommandResult *result,
                                     const ObjectId *commit)
{
    json_t *arguments = json_object();
    json_put_text(arguments, "folder", result->folder);
    json_put_text(arguments, "workspace", result->workspace);
    json_put_text(arguments, "dir", suite->plan->dir);
    json_put_text(arguments, "commit", commit->hex);
    return arguments;
}

json_t *test_command_read(const TestCommand *prepared, const Suite *suite,
                          const CommandResult *result, bool is_partial, GError **error)
{
    const char *coverage = suite->settings.coverage;
    g_autofree char *coverage_path = coverage ? path_join(suite->plan->dir, coverage) : NULL;
    g_autoptr(json_t) arguments =
        test_command_describe_output(suite, result, prepared->command.commit);
    json_object_set_new(arguments, "invocation", invocation_to_json(prepared->invocation));
    json_object_set(arguments, "selection", prepared->selection);
    json_put_text(arguments, "coverage", coverage_path);
    json_put_strings(arguments, "units", (Strings)suite->plan->units);
    json_put_int(arguments, "status", result->exit_status);
    json_put_bool(arguments, "stopped", result->limit != NULL);
    json_put_bool(arguments, "collected", report_files(suite, prepared->invocation) != NULL);
    json_put_bool(arguments, "partial", is_partial);
    return worker_run(suite->run, &check_test_results, arguments, NULL, error);
}
