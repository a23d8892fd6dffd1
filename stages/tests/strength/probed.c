#include "stages/tests/strength/probed.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "stages/tests/run/incremental.h"

enum { BUILD_ATTEMPTS = 5, NAMES_SIZE = 8 * KIB };

void probed_run_free(ProbedRun *run)
{
    g_clear_pointer(&run->command, command_result_free);
    g_clear_pointer(&run->results, test_results_free);
    json_decref(run->facts);
    g_free(run);
}

ProbedTree *probed_tree_new(const Suite *suite, const LogicPlan *logic)
{
    ProbedTree *tree = g_new(ProbedTree, 1);
    *tree = (ProbedTree){suite, logic, .left_out = g_hash_table_new(NULL, NULL),
                         .traced_in = paths_new()};
    return tree;
}

void probed_tree_free(ProbedTree *tree)
{
    instrumented_clear(&tree->made);
    g_ptr_array_unref(tree->traced_in);
    g_hash_table_unref(tree->left_out);
    g_clear_pointer(&tree->build, g_tree_unref);
    g_free(tree);
}

bool probes_need_build(const char *path)
{
    return regex_finds(REGEX("\\.([ch]|go|rs)$"), path);
}

bool probed_tree_has(const ProbedTree *tree, int probe)
{
    return probe > 0 && !g_hash_table_contains(tree->left_out, GINT_TO_POINTER(probe));
}

void probed_tree_set_limit(ProbedTree *tree, guint64 limit_ms)
{
    tree->limit_ms = limit_ms;
    if (tree->is_cancelled)
        tree->limit_ms = LIMIT_NOW;
}

void probed_tree_cancel(ProbedTree *tree)
{
    tree->is_cancelled = true;
    tree->trace_limit_ms = LIMIT_NOW;
    tree->limit_ms = LIMIT_NOW;
}

static bool is_wanted(unsigned probe, void *tree)
{
    return probe == 0 || probed_tree_has(tree, (int)probe);
}

/* It switches the recorder on. Each further line names a test that the change touches. */
static char *name_changed_tests(const SuitePlan *plan)
{
    GString *names = g_string_new("GATE_RECORDS=1");
    FOR_EACH(const DeclaredTest, test, plan->present) {
        if (test->touched && *test->name != '\0' && names->len + strlen(test->name) < NAMES_SIZE)
            g_string_append_printf(names, "\n%s", test->name);
    }
    return g_string_free(names, false);
}

/* For the recorder: the variables that the policy passes on, and so does not spell out. */
static char *name_secrets(const SandboxSettings *sandbox)
{
    GString *names = g_string_new("GATE_SECRETS=");
    FOR_EACH_STRING(variable, sandbox->env) {
        if (strchr(variable, '=') == NULL)
            g_string_append_printf(names, "%s ", variable);
    }
    return g_string_free(names, false);
}

/* A negative `mutant` is for tracing. */
static ProbedRun *execute(const ProbedTree *tree, const Selection *tests, int mutant,
                          guint64 timeout_ms, GError **error)
{
    const Suite *suite = tree->suite;
    const Invocation *invocation = tree->logic->invocation;
    bool traces = mutant < 0;
    g_autoptr(Selection) selection = json_deep_copy(tests);
    json_put_bool(selection, traces ? "probes" : "mutants", true);
    bool records = traces && tree->logic->records;
    json_put_bool(selection, "records", records);
    const Scenario scenario = {tree->made.commit, SIDE_HEAD, SIDE_HEAD, selection};
    g_auto(TestCommand) prepared = {0};
    if (tree->is_cancelled)
        return fail_null(error, GATE_ERROR_LIMIT, "the tests did not pass");
    if (!test_command_prepare(&prepared, suite, &scenario, invocation, selection, error) ||
        !instrumented_add_inputs(&tree->made, &prepared, records, error))
        return NULL;

    SandboxSettings sandbox = suite->settings.sandbox;
    if (!traces)
        sandbox.network = sandbox.ports = NULL;
    g_autofree char *label = g_strconcat(suite->plan->name,
                                         traces                            ? " with probes"
                                         : selection_has_trials(selection) ? " with mutants"
                                         : mutant > 0                      ? " with a mutant"
                                                                           : " with mutants off",
                                         NULL);
    g_autofree char *script = g_strconcat(INSTRUMENTED_START, prepared.script->str, NULL);
    g_autofree char *variable = g_strdup_printf("GATE_MUTANT=%d", mutant);
    g_autofree char *changed_tests = records ? name_changed_tests(suite->plan) : NULL;
    g_autofree char *secrets = records ? name_secrets(&sandbox) : NULL;
    Command command = prepared.command;
    command.label = label;
    command.script = script;
    command.env = STRINGS(traces ? changed_tests : variable, secrets);
    command.sandbox = &sandbox;
    command.timeout_ms = timeout_ms;
    command.lowered_timeout_ms = traces ? &tree->trace_limit_ms : &tree->limit_ms;
    /* Whoever has lowered --jobs means it. */
    command.is_on_the_side =
        tree->is_beside_head && suite->run->options.jobs >= g_get_num_processors();
    command.build = tree->build;
    FOR_EACH(const ProbedFile, file, tree->logic->files)
        command.keeps_build |= traces && probes_need_build(file->path);

    g_autoptr(ProbedRun) run = g_new0(ProbedRun, 1);
    if ((run->command = command_run(suite->run, &command, error)) == NULL ||
        (run->facts = test_command_read(&prepared, suite, run->command,
                                        !invocation->has_following_command, error)) == NULL)
        return NULL;
    run->results = test_results_from_json(run->facts, NULL);
    json_object_del(run->facts, "cases");
    return g_steal_pointer(&run);
}

static bool leave_out(ProbedTree *tree, int probe)
{
    return probe > 0 && g_hash_table_add(tree->left_out, GINT_TO_POINTER(probe));
}

/* What a compiler's error is blamed on, from the likeliest to the last resort. */
typedef enum { BLAME_MUTANT, BLAME_MUTANTS, BLAME_FUNCTION, BLAME_COUNT } Blame;

static bool site_spans(const Site *site, json_int_t line)
{
    return site->first_built_line <= line && line <= site->last_built_line;
}

/* Whether there was anything to leave out. */
static bool blame_function(ProbedTree *tree, const ChangedFunction *function, json_int_t line,
                           Blame blame)
{
    bool has_left_out = false;
    bool holds_line = false;
    FOR_EACH(const Site, mutant, function->mutants) {
        if (blame > BLAME_MUTANT || site_spans(mutant, line))
            has_left_out |= leave_out(tree, mutant->probe);
    }
    FOR_EACH(const Site, site, function->lines)
        holds_line |= site_spans(site, line);
    if (blame < BLAME_FUNCTION || !holds_line)
        return has_left_out;
    FOR_EACH(const Site, site, function->lines)
        has_left_out |= leave_out(tree, site->probe);
    return leave_out(tree, function->entry) || has_left_out;
}

static bool blame_errors(ProbedTree *tree, const json_t *errors, Blame blame)
{
    bool has_left_out = false;
    FOR_EACH_ITEM(place, errors) {
        FOR_EACH(const ChangedFunction, function, tree->logic->functions) {
            if (text_equal(path_name(function->path), json_string_value(json_array_get(place, 0))))
                has_left_out |= blame_function(tree, function,
                                               json_integer_value(json_array_get(place, 1)), blame);
        }
    }
    return has_left_out;
}

static bool has_failed_as_a_whole(const ProbedRun *run)
{
    FOR_EACH(const TestCase, test, run->results->cases) {
        if (test->outcome == OUTCOME_FAILED && *test->name == '\0')
            return true;
    }
    return false;
}

static bool fails_without_errors(const ProbedRun *run)
{
    return run->command->limit == NULL && has_failed_as_a_whole(run) &&
           json_array_size(json_object_get(run->facts, "build_errors")) == 0;
}

/* Whether another try is worth it. */
static bool leave_out_what_failed(ProbedTree *tree, const ProbedRun *run)
{
    if (run->command->limit != NULL || !has_failed_as_a_whole(run))
        return false;
    for (Blame blame = BLAME_MUTANT; blame < BLAME_COUNT; blame++) {
        if (blame_errors(tree, json_object_get(run->facts, "build_errors"), blame))
            return true;
    }
    bool has_left_out = false;
    FOR_EACH(const ChangedFunction, function, tree->logic->functions) {
        if (run->results->counts[OUTCOME_PASSED] == 0)
            has_left_out |= blame_function(tree, function, 0, BLAME_MUTANTS);
    }
    return has_left_out;
}

ProbedRun *probed_tree_trace(ProbedTree *tree, const Selection *selection, GError **error)
{
    for (int attempt = 1;; attempt++) {
        if (!instrumented_make(&tree->made, tree->suite, SIDE_HEAD, tree->logic->files, is_wanted,
                               tree, error))
            return NULL;
        bool borrows_build =
            !tree->needs_own_build && !tree->is_beside_head && tree->suite->built != NULL;
        if (borrows_build) {
            g_clear_pointer(&tree->build, g_tree_unref);
            tree->build = incremental_start(tree->suite, &tree->made.commit, SIDE_HEAD);
        }
        g_autoptr(ProbedRun) run =
            execute(tree, selection, -1, tree->suite->settings.timeout_ms, error);
        /* Some commands work only on a clean tree. */
        if (run != NULL && borrows_build && tree->build != NULL && fails_without_errors(run)) {
            g_clear_pointer(&tree->build, g_tree_unref);
            tree->needs_own_build = true;
            continue;
        }
        if (run != NULL && attempt < BUILD_ATTEMPTS && leave_out_what_failed(tree, run))
            continue;
        if (run != NULL)
            g_ptr_array_add(tree->traced_in, g_strdup(run->command->folder));
        if (run != NULL && run->command->build != NULL) {
            g_clear_pointer(&tree->build, g_tree_unref);
            tree->build = g_tree_ref(run->command->build);
            tree->needs_own_build = true;
        }
        return g_steal_pointer(&run);
    }
}

ProbedRun *probed_tree_try(const ProbedTree *tree, const Selection *selection, int mutant,
                           guint64 timeout_ms)
{
    g_autoptr(GError) error = NULL;
    ProbedRun *run = execute(tree, selection, mutant, timeout_ms, &error);
    run_note_fault(tree->suite->run, error);
    return run;
}
