#include "stages/tests/scenario.h"

#include "checks/tests/checks.h"
#include "gate/base/file.h"
#include "gate/base/parallel.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"

/* The kernel takes no longer argument than 128 KiB. */
#define INLINE_SCRIPT_LIMIT (100 * KIB)
#define ATTACHMENT_LIMIT (16 * MIB)

static const char *const tree_labels[] = {
    [TREE_HEAD] = "",
    [TREE_BASE] = " on the base",
    [TREE_OLD_TESTS] = " with the old tests",
    [TREE_NEW_TESTS] = " with the new tests on the base",
};

Trial *trial_queue(Suite *suite, TreeKind tree, Selection *selection)
{
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){suite, tree, json_incref(selection)};
    g_ptr_array_add(suite->trials, trial);
    return trial;
}

Trial *trial_share(Suite *suite, TreeKind tree, Selection *selection)
{
    FOR_EACH(Trial, trial, suite->trials) {
        if (trial->tree == tree && trial->error == NULL && json_equal(trial->selection, selection))
            return trial;
    }
    return trial_queue(suite, tree, selection);
}

void trial_free(Trial *trial)
{
    json_decref(trial->selection);
    g_clear_pointer(&trial->command, command_result_free);
    g_clear_pointer(&trial->results, test_results_free);
    g_clear_error(&trial->error);
    g_free(trial);
}

static bool has_base_tests(TreeKind tree)
{
    return tree == TREE_BASE || tree == TREE_OLD_TESTS;
}

static const Invocation *invocation_on(const Suite *suite, TreeKind tree)
{
    return has_base_tests(tree) ? suite->base : suite->head;
}

/* The selection by the names that the tree has. */
static Selection *selection_on(const Suite *suite, TreeKind tree, const Selection *selection)
{
    if (!invocation_on(suite, tree)->selectable && suite->head->selectable)
        return selection_new_whole();
    const char *moves = has_base_tests(tree) ? "to_base" : "to_head";
    return selection_translate(selection, json_object_get(suite->plan, moves));
}

/* A Command with what it points to. */
typedef struct {
    Command command;
    char *label, *inputs;
    GString *script;
    GStrv collect;
} Launch;

static void launch_clear(Launch *launch)
{
    g_free(launch->label);
    g_free(launch->inputs);
    if (launch->script != NULL)
        g_string_free(launch->script, true);
    g_strfreev(launch->collect);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

static bool write_input(const Launch *launch, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(launch->inputs, name, NULL);
    return file_write(path, text, strlen(text), error);
}

static bool write_inputs(Launch *launch, const Runner *runner, const Selection *selection,
                         GError **error)
{
    launch->inputs = scratch_folder("tests", error);
    g_autofree char *selected = json_format(selection);
    if (launch->inputs == NULL || !write_input(launch, "selection.json", selected, error))
        return false;
    for (const Reporter *const *reporter = runner->reporters; reporter && *reporter; reporter++) {
        if (!write_input(launch, (*reporter)->name, (*reporter)->text, error))
            return false;
    }
    if (launch->script->len <= INLINE_SCRIPT_LIMIT)
        return true;
    bool written = write_input(launch, "script", launch->script->str, error);
    g_string_assign(launch->script, ". \"$GATE_IN/script\"");
    return written;
}

static GStrv files_to_collect(const Suite *suite)
{
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    const char *written[] = {suite->settings.report, suite->settings.coverage};
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        if (written[i] == NULL)
            continue;
        g_autofree char *path = path_join(suite->dir, written[i]);
        g_autofree char *anchored = g_strconcat("/", path, NULL);
        g_strv_builder_add(globs, anchored);
    }
    return g_strv_builder_end(globs);
}

static bool launch_prepare(Launch *launch, const Suite *suite, TreeKind tree,
                           const Selection *selection, GError **error)
{
    const Invocation *invocation = invocation_on(suite, tree);
    launch->label = g_strconcat(suite->name, tree_labels[tree], NULL);
    launch->collect = files_to_collect(suite);
    launch->script = g_string_new(NULL);
    invocation->runner->write_script(launch->script, invocation, selection);
    g_string_append(launch->script, invocation->after);
    if (!write_inputs(launch, invocation->runner, selection, error))
        return false;
    bool is_sides_own =
        tree == TREE_HEAD || object_id_equal(&suite->commits[tree], &suite->run->change->base);
    launch->command = (Command){
        .stage = suite->stage,
        .label = launch->label,
        .side = tree == TREE_HEAD || tree == TREE_OLD_TESTS ? SIDE_HEAD : SIDE_BASE,
        .commit = is_sides_own ? NULL : &suite->commits[tree],
        .script = launch->script->str,
        .dir = text_equal(suite->dir, ".") ? NULL : suite->dir,
        .inputs = launch->inputs,
        .collect = (Strings)launch->collect,
        .sandbox = &suite->settings.sandbox,
        .timeout_ms = suite->settings.timeout_ms,
    };
    return true;
}

json_t *trial_arguments(const Trial *trial)
{
    json_t *arguments = json_object();
    json_put_text(arguments, "folder", trial->command->folder);
    json_put_text(arguments, "workspace", trial->command->workspace);
    json_put_text(arguments, "dir", trial->suite->dir);
    json_put_text(arguments, "commit", object_id_text(&trial->suite->commits[trial->tree]));
    return arguments;
}

static void attach_reports(const Trial *trial, const json_t *facts)
{
    static int attached;
    g_auto(GStrv) reports = json_dup_strings(facts, "reports");
    FOR_EACH_STRING(path, reports) {
        g_autoptr(Blob) report =
            file_read_beneath(trial->command->folder, path, ATTACHMENT_LIMIT, NULL);
        if (report == NULL || text_equal(path, "log"))
            continue;
        g_autofree char *name = g_strdup_printf("%02d-%s%s", g_atomic_int_add(&attached, 1) + 1,
                                                trial->suite->name, tree_labels[trial->tree]);
        g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
        g_autofree char *target = g_strdup_printf("test-reports/%s.report", name);
        run_attach(trial->suite->run, target, report->bytes, report->size);
    }
}

static bool harvest(Trial *trial, GError **error)
{
    const Suite *suite = trial->suite;
    const char *coverage = suite->settings.coverage;
    g_autofree char *coverage_path = coverage != NULL ? path_join(suite->dir, coverage) : NULL;
    g_autoptr(json_t) arguments = trial_arguments(trial);
    json_put_text(arguments, "runner", invocation_on(suite, trial->tree)->runner->name);
    json_put_text(arguments, "coverage", coverage_path);
    json_object_set(arguments, "units", json_object_get(suite->plan, "units"));
    json_put_int(arguments, "status", trial->command->exit_status);
    json_put_bool(arguments, "stopped", trial->command->limit != NULL);
    json_put_bool(arguments, "collected", suite->settings.report != NULL);
    json_put_bool(arguments, "partial",
                  trial->selection != suite->share && !selection_is_whole(trial->selection));
    g_autoptr(FindingList) none = finding_list_new();
    g_autoptr(json_t) facts = worker_run(suite->run, &check_test_results, arguments, none, error);
    if (facts == NULL)
        return false;
    const json_t *renames =
        has_base_tests(trial->tree) ? json_object_get(suite->plan, "to_head") : NULL;
    trial->results = test_results_from_json(facts, renames);
    attach_reports(trial, facts);
    return true;
}

static void run_one(size_t index, void *queued)
{
    Trial *trial = list_at(queued, index);
    g_autoptr(Selection) selection = selection_on(trial->suite, trial->tree, trial->selection);
    if (selection_is_empty(selection)) {
        trial->results = test_results_new();
        return;
    }
    g_auto(Launch) launch = {0};
    if (launch_prepare(&launch, trial->suite, trial->tree, selection, &trial->error))
        trial->command = command_run(trial->suite->run, &launch.command, &trial->error);
    if (trial->command != NULL)
        harvest(trial, &trial->error);
}

/* What the base attempts is compared under the same tests, or under all if those are new. */
static bool compare_events(const Trial *trial, GError **error)
{
    Suite *suite = trial->suite;
    const CommandResult *base = NULL;
    FOR_EACH(const Trial, other, suite->trials) {
        if (other->tree == TREE_BASE && json_equal(other->selection, trial->selection))
            base = other->command;
    }
    g_autoptr(Selection) same = selection_on(suite, TREE_BASE, trial->selection);
    g_autoptr(Selection) whole = selection_new_whole();
    g_auto(Launch) launch = {0};
    return launch_prepare(&launch, suite, TREE_BASE, selection_is_empty(same) ? whole : same,
                          error) &&
           command_compare_events(suite->run, trial->command, base, &launch.command,
                                  suite->findings, error);
}

bool trials_run(Suite *suite, GError **error)
{
    g_autoptr(GPtrArray) queued = g_ptr_array_new();
    FOR_EACH(Trial, trial, suite->trials) {
        if (!trial->done)
            g_ptr_array_add(queued, trial);
        trial->done = true;
    }
    parallel_for(queued->len, suite->run->options.jobs, run_one, queued);
    FOR_EACH(const Trial, trial, queued) {
        if (trial->error != NULL) {
            g_propagate_error(error, g_error_copy(trial->error));
            return false;
        }
        if (trial->tree == TREE_HEAD && trial->command != NULL && !compare_events(trial, error))
            return false;
    }
    return true;
}
