/* The policy's `test`. It stays absent wherever detection runs what the CI does. */
#include "checks/ci/commands/arguments.h"
#include "checks/ci/import/draft.h"
#include "checks/ci/import/variables.h"
#include "gate/base/regex.h"

/* Each suite runs several times for one verdict. */
enum { ADDED_LIMIT = 4 };

typedef struct {
    CiDraft *draft;
    GPtrArray *kept;     /* the detected FoundSuite that the CI runs as they are */
    GPtrArray *commands; /* the CiCommand that become suites */
    json_t *suites;      /* and those */
} Suites;

/* gate knows how to make these build offline, which the CI's words would undo. */
static bool is_build_system(const CiCommand *command)
{
    return regex_finds(REGEX("^(maven|gradle|ctest|meson|make)$"), command->tool);
}

/* The commands before a test that make its files, each followed by `&&`. */
static char *preparation_of(const CiEntry *entry, const CiCommand *test)
{
    g_autoptr(GString) out = g_string_new(NULL);
    bool makes_files = false;
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (command == test)
            break;
        if (command->kind != CI_PREPARE || command->obstacle != NULL ||
            !text_equal(command->dir, test->dir))
            continue;
        g_autofree char *text = regex_replace(REGEX("^python[\\d.]*+ "), command->text, "python3 ");
        g_string_append_printf(out, "%s && ", text);
        makes_files |= !g_str_has_prefix(text, "mkdir ");
    }
    return g_strdup(makes_files ? out->str : "");
}

/* Many projects build their tests only on request. */
static char *write_ctest(const CiEntry *entry)
{
    g_autoptr(GString) options = g_string_new(NULL);
    FOR_EACH(const CiCommand, command, entry->commands) {
        FOR_EACH_MATCH(match, REGEX("-D ?(\\w*TEST(?:S|ING)?)(?::BOOL)?=(?i:on|1|true|yes)\\b"),
                       command->kind == CI_COMPILE ? command->text : "") {
            g_autofree char *name = g_match_info_fetch(match, 1);
            if (!text_equal(name, "BUILD_TESTING") && strstr(options->str, name) == NULL)
                g_string_append_printf(options, " -D%s=ON", name);
        }
    }
    return options->len == 0
               ? NULL
               : g_strdup_printf("cmake -S . -B build-gate%s && cmake --build build-gate -j "
                                 "\"$(nproc)\" && ctest --test-dir build-gate",
                                 options->str);
}

/* The detected way to start the runner, which finds the project's code, with the CI's arguments. */
static char *write_command(const Suites *suites, const CiCommand *command, const FoundSuite *twin)
{
    if (command->is_script)
        return g_strdup(command->text);
    bool starts_alike = twin != NULL && twin->base->runner == command->invocation->runner &&
                        g_str_has_prefix(twin->run, twin->base->before) &&
                        !g_str_has_prefix(command->invocation->before, "python");
    g_autofree char *before = g_strconcat(command->invocation->before, " ", NULL);
    g_autofree char *own =
        ci_without_launchers(&suites->draft->survey->project, command->dir, before);
    g_autofree char *variables = regex_capture(REGEX("^((?:\\w+=\\S* )*+)"), twin ? twin->run : "");
    g_auto(GStrv) arguments = ci_arguments(command);
    g_autofree char *words = g_strjoinv(" ", arguments);
    return g_strstrip(starts_alike ? g_strconcat(twin->base->before, " ", words, NULL)
                                   : g_strconcat(variables, own, words, NULL));
}

static bool is_added(const Suites *suites, const CiCommand *command)
{
    FOR_EACH(const CiCommand, other, suites->commands) {
        if (ci_commands_agree(other, command))
            return true;
    }
    return false;
}

static bool has_folder(const Project *project, const char *dir)
{
    return text_equal(dir, ".") || tree_has_folder(project->view, &project->commit, dir);
}

/* Whether the command only adds the names of the folders in which all of the suite's tests lie. */
static bool names_all_tests(const Project *project, const FoundSuite *suite, const CiCommand *own,
                            const CiCommand *command)
{
    g_autofree char *lacking = ci_arguments_beyond(own, command);
    g_autofree char *beyond = ci_arguments_beyond(command, own);
    g_auto(GStrv) folders = g_strsplit(beyond, " ", -1);
    if (suite == NULL || *lacking != '\0' || suite->base->runner->runs_file == NULL ||
        !regex_finds(REGEX("^[\\w./][\\w./-]*+( [\\w./][\\w./-]*+)*+\\z"), beyond))
        return false;
    FOR_EACH(const TreeFile, file, project->files) {
        g_autofree char *unit = suite_unit_of(suite, project, file->path);
        bool is_named = unit == NULL;
        FOR_EACH_STRING(name, is_named ? NULL : folders) {
            g_autofree char *folder = path_join(command->dir, name);
            is_named |= path_below(folder, file->path) != NULL || text_equal(folder, file->path);
        }
        if (!is_named)
            return false;
    }
    return true;
}

static void consider(Suites *suites, const CiEntry *entry, const CiCommand *command)
{
    const CiCommand *own = gate_commands_find(suites->draft->detected, command);
    const FoundSuite *twin = gate_commands_suite_of(suites->draft->detected, own);
    g_autofree char *preparation = preparation_of(entry, command);
    g_autofree char *run = twin && text_equal(command->tool, "ctest") ? write_ctest(entry) : NULL;
    bool agrees =
        own != NULL && (ci_commands_agree(own, command) ||
                        names_all_tests(&suites->draft->survey->project, twin, own, command));
    bool can_copy = command->obstacle == NULL && !is_build_system(command) &&
                    !regex_finds(REGEX("^(npm|pnpm|yarn) (-|workspace)"), command->text) &&
                    runner_names_tests(command->invocation->runner) &&
                    has_folder(&suites->draft->survey->project, command->dir) &&
                    (twin != NULL || ci_entry_count(entry, CI_OTHER, command) == 0 ||
                     entry == suites->draft->choice.main);
    if (run == NULL && (!can_copy || (agrees && *preparation == '\0'))) {
        if (twin != NULL)
            g_ptr_array_add(suites->kept, (void *)twin);
        return;
    }
    if (is_added(suites, command))
        return;
    g_autofree char *text = run != NULL ? NULL
                            : agrees    ? g_strdup(twin != NULL ? twin->run : own->text)
                                        : write_command(suites, command, twin);
    g_autofree char *whole = run != NULL ? g_strdup(run) : g_strconcat(preparation, text, NULL);
    g_ptr_array_add(suites->commands, (void *)command);
    json_array_append_new(suites->suites,
                          ci_policy_command(whole, run != NULL ? twin->dir : command->dir));
}

/* Another job's tests can join only if they need nothing that the main job's lack. */
static bool fits_main(const CiDraft *draft, const CiEntry *entry, const CiCommand *command)
{
    const CiEntry *main = draft->choice.main;
    if (entry == main)
        return true;
    g_autoptr(json_t) wanted = ci_variables_of(command);
    g_autoptr(json_t) given = ci_variables_of(ci_entry_first_test(main));
    const CiCommand *own = gate_commands_find(draft->detected, command);
    bool is_same_tool = text_equal(command->tool, ci_entry_first_test(main)->tool) &&
                        text_equal(command->dir, ci_entry_first_test(main)->dir);
    return (json_object_size(wanted) == 0 || json_equal(wanted, given)) &&
           (json_object_size(entry->job->services) == 0 ||
            json_equal(entry->job->services, main->job->services)) &&
           !(is_same_tool && is_build_system(command)) &&
           (own != NULL || ci_entry_count(entry, CI_BUILD, command) == 0) &&
           ci_entry_count(entry, CI_OTHER, command) == 0;
}

static bool stands_for(const CiCommand *command, const FoundSuite *suite)
{
    const Runner *runner = command->invocation->runner;
    const Runner *other = suite->base->runner;
    if (runner->builds_first && runner == other)
        return true;
    bool is_same_language = other->words == NULL
                                ? command->is_script
                                : other->sources != NULL && runner->sources != NULL &&
                                      g_strv_equal(other->sources, runner->sources);
    return is_same_language && text_equal(command->dir, suite->dir);
}

/* Where a detected suite stays, a run of some of its files adds nothing. */
static void drop_parts(Suites *suites)
{
    for (guint i = suites->commands->len; i-- > 0;) {
        const CiCommand *command = suites->commands->pdata[i];
        const CiCommand *own = gate_commands_find(suites->draft->detected, command);
        const FoundSuite *twin = gate_commands_suite_of(suites->draft->detected, own);
        if (twin == NULL || !g_ptr_array_find(suites->kept, twin, NULL))
            continue;
        g_autofree char *beyond = ci_arguments_beyond(command, own);
        if (regex_finds(REGEX("(^| )-(?!-(doc|lib|tests?)\\b)"), beyond) && i < ADDED_LIMIT)
            continue;
        g_ptr_array_remove_index(suites->commands, i);
        json_array_remove(suites->suites, i);
    }
}

static void keep_suite(CiDraft *draft, const FoundSuite *suite)
{
    json_array_append_new(json_array_at(draft->policy, "test"),
                          ci_policy_command(suite->run, suite->dir));
    if (suite->is_optional)
        json_array_append_new(draft->stricter,
                              json_sprintf("`%s` must be able to run", suite->run));
}

static void write_list(const Suites *suites)
{
    json_t *list = json_array_at(suites->draft->policy, "test");
    /* To replace a suite with only some of the CI's commands would lose tests. */
    bool has_all = suites->commands->len <= ADDED_LIMIT;
    FOR_EACH(const FoundSuite, suite, suites->draft->detected->suites) {
        bool is_replaced = false;
        FOR_EACH(const CiCommand, command, suites->commands)
            is_replaced |= has_all && stands_for(command, suite);
        if (!is_replaced || g_ptr_array_find(suites->kept, suite, NULL))
            keep_suite(suites->draft, suite);
    }
    for (size_t i = 0; i < MIN(suites->commands->len, ADDED_LIMIT); i++) {
        json_t *suite = json_array_get(suites->suites, i);
        json_array_append(list, suite);
        json_array_append_new(suites->draft->stricter,
                              json_sprintf("`%s` must pass", json_get_text(suite, "run")));
    }
}

static void write_variables(CiDraft *draft, const CiCommand *test)
{
    g_autoptr(json_t) variables = ci_variables_of(test);
    FOR_EACH_MEMBER(name, value, variables) {
        if (!json_is_null(value))
            json_object_set(json_object_at(json_object_at(draft->policy, "sandbox"), "env"), name,
                            value);
    }
}

/* A list of a workspace's members would miss those that are added later. */
static bool has_members(const GateCommands *detected)
{
    FOR_EACH(const FoundSuite, suite, detected->suites) {
        if (suite->workspace != NULL)
            return true;
    }
    return false;
}

void ci_draft_tests(CiDraft *draft)
{
    const CiCommand *first = draft->choice.main ? ci_entry_first_test(draft->choice.main) : NULL;
    if (first == NULL)
        return;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_autoptr(json_t) described = json_array();
    Suites suites = {draft, kept, commands, described};
    FOR_EACH(const CiEntry, entry, draft->choice.models) {
        FOR_EACH(const CiCommand, command, entry->commands) {
            if (commands->len <= 4 * ADDED_LIMIT && ci_is_ordinary_test(command) &&
                fits_main(draft, entry, command))
                consider(&suites, entry, command);
        }
    }
    drop_parts(&suites);
    if (commands->len > 0 && !has_members(draft->detected))
        write_list(&suites);
    write_variables(draft, first);
}
