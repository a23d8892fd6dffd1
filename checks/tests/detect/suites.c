#include "checks/tests/detect/suites.h"

#include "checks/project/path_kind.h"
#include "checks/tests/detect/make_target.h"
#include "checks/tests/detect/workspaces.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static void found_suite_free(void *data)
{
    FoundSuite *suite = data;
    g_free(suite->name);
    g_free(suite->run);
    g_free(suite->dir);
    g_free(suite->workspace);
    invocation_free(suite->base);
    invocation_free(suite->head);
    g_free(suite);
}

static char *name_of(const FoundSuite *suite)
{
    if (suite->settings.name != NULL)
        return g_strdup(suite->settings.name);
    const Runner *runner = suite->base->runner;
    g_autofree char *program = invocation_program(suite->base);
    const char *name = runner->words != NULL ? runner->name : path_name(program);
    return text_equal(suite->dir, ".") ? g_strdup(name)
                                       : g_strdup_printf("%s in %s", name, suite->dir);
}

static FoundSuite *found_suite_new(const TestSuite *settings, int index, const Project *base,
                                   const Project *head)
{
    FoundSuite *suite = g_new0(FoundSuite, 1);
    suite->index = index;
    suite->settings = *settings;
    suite->settings.run = suite->run = g_strdup(settings->run);
    suite->settings.dir = suite->dir = path_join(".", settings->dir);
    suite->base = invocation_resolve(settings, base, suite->dir);
    suite->head = invocation_resolve(settings, head, suite->dir);
    suite->name = name_of(suite);
    return suite;
}

static bool is_manifest(const char *name)
{
    FOR_EACH_ROW(Runner, runner, runners) {
        if (strings_contain(runner->manifests, name))
            return true;
    }
    return manager_of_manifest(name) != NULL;
}

/* The folders with a manifest, outer ones first. The top is not among them. */
static GTree *project_folders(const Project *project)
{
    GTree *folders = string_map_new(NULL);
    FOR_EACH(const TreeFile, file, project->files) {
        if (!is_manifest(path_name(file->path)))
            continue;
        g_autofree char *folder = regex_capture(REGEX("^((?:[^/.][^/]*/){1,3})[^/]+$"), file->path);
        if (folder != NULL && !path_is_peripheral(folder) && !path_is_test_by_convention(folder))
            string_map_put(folders, folder, NULL);
    }
    return folders;
}

typedef struct {
    const Policy *policy;
    const Project *base, *head;
    GPtrArray *suites;
    GPtrArray *detectors; /* the Runner that detected each suite */
} Detection;

/* A suite speaks for all of its language below it, unless that language has modules. */
static bool is_covered(const Detection *detection, const Runner *runner, const char *dir)
{
    for (size_t i = 0; i < detection->suites->len; i++) {
        const FoundSuite *suite = detection->suites->pdata[i];
        const Runner *detector = detection->detectors->pdata[i];
        bool below = runner->module_file == NULL && path_below(suite->dir, dir) != NULL;
        /* A package's script may start a runner for another language. */
        bool is_alike = detector->sources == runner->sources || suite->base->runner == runner;
        if (is_alike && (below || text_equal(suite->dir, dir)))
            return true;
    }
    return false;
}

static FoundSuite *add_detected(const Detection *detection, const char *command, const char *dir)
{
    TestSuite settings = test_suite_default(command, dir, &detection->policy->sandbox);
    FoundSuite *suite = found_suite_new(&settings, -1, detection->base, detection->head);
    g_ptr_array_add(detection->suites, suite);
    return suite;
}

static gboolean detect_in(void *folder, G_GNUC_UNUSED void *value, void *data)
{
    Detection *detection = data;
    g_autofree char *dir = path_join(".", folder);
    FOR_EACH_ROW(Runner, runner, runners) {
        if (runner->detect == NULL || is_covered(detection, runner, dir))
            continue;
        g_autofree char *command = runner->detect(detection->base, dir);
        if (command == NULL)
            continue;
        add_detected(detection, command, dir)->is_optional = runner->is_optional;
        g_ptr_array_add(detection->detectors, (void *)runner);
    }
    return false;
}

/* Findings, logs and shards tell suites apart by name. */
static GPtrArray *number_duplicates(GPtrArray *suites)
{
    g_autoptr(GTree) counts = string_map_new(NULL);
    FOR_EACH(FoundSuite, suite, suites) {
        unsigned count = GPOINTER_TO_UINT(g_tree_lookup(counts, suite->name)) + 1;
        string_map_put(counts, suite->name, GUINT_TO_POINTER(count));
        if (count > 1)
            text_setf(&suite->name, "%s (%u)", suite->name, count);
    }
    return suites;
}

static void detect_make(const Detection *detection)
{
    const FoundSuite *first = list_at(detection->suites, 0);
    if (first != NULL && text_equal(first->dir, "."))
        return;
    g_autofree char *command = make_target_detect(detection->base, first != NULL);
    if (command != NULL)
        add_detected(detection, command, ".")->is_optional = true;
}

static GPtrArray *find_whole_suites(const Policy *policy, const Project *base, const Project *head)
{
    GPtrArray *suites = g_ptr_array_new_with_free_func(found_suite_free);
    if (policy->test != NULL) {
        FOR_EACH(const TestSuite, settings, policy->test)
            g_ptr_array_add(suites, found_suite_new(settings, (int)suites->len, base, head));
        return suites;
    }
    g_autoptr(GPtrArray) detectors = g_ptr_array_new();
    g_autoptr(GTree) folders = project_folders(base);
    Detection detection = {policy, base, head, suites, detectors};
    detect_in(".", NULL, &detection);
    g_tree_foreach(folders, detect_in, &detection);
    detect_make(&detection);
    return suites;
}

/* Where the change alters the members, only the command itself is sure to run them all. */
static GPtrArray *find_members(const FoundSuite *suite, const Project *base, const Project *head)
{
    const TestSuite *settings = &suite->settings;
    if (suite->base->runner != &runner_exit || settings->format != TEST_FORMAT_AUTO ||
        settings->coverage != NULL || settings->files != NULL)
        return NULL;
    g_autoptr(GPtrArray) members = workspace_split(base, suite->dir, suite->run);
    g_autoptr(GPtrArray) now =
        members != NULL ? workspace_split(head, suite->dir, suite->run) : NULL;
    return workspace_members_equal(members, now) ? g_steal_pointer(&members) : NULL;
}

static FoundSuite *member_suite_new(const FoundSuite *whole, const WorkspaceMember *member,
                                    const Project *base, const Project *head)
{
    TestSuite settings = whole->settings;
    settings.run = member->run;
    settings.dir = member->dir;
    FoundSuite *suite = found_suite_new(&settings, whole->index, base, head);
    suite->workspace = g_strdup(whole->dir);
    if (settings.name != NULL)
        text_setf(&suite->name, "%s in %s", settings.name, suite->dir);
    return suite;
}

GPtrArray *suites_find(const Policy *policy, const Project *base, const Project *head)
{
    GPtrArray *suites = find_whole_suites(policy, base, head);
    for (unsigned i = suites->len; i-- > 0;) {
        const FoundSuite *whole = suites->pdata[i];
        g_autoptr(GPtrArray) members = find_members(whole, base, head);
        for (unsigned m = 0; m < list_length(members); m++)
            g_ptr_array_insert(suites, (int)(i + 1 + m),
                               member_suite_new(whole, members->pdata[m], base, head));
        if (members != NULL)
            g_ptr_array_remove_index(suites, i);
    }
    return number_duplicates(suites);
}

static void script_linter_free(void *data)
{
    ScriptLinter *linter = data;
    g_free(linter->dir);
    g_free(linter->command);
    g_free(linter);
}

static void add_linters(GPtrArray *linters, const FoundSuite *suite)
{
    FOR_EACH(const char, command, suite->base->linters) {
        const ScriptLinter linter = {g_strdup(suite->dir), g_strdup(command)};
        g_ptr_array_add(linters, g_memdup2(&linter, sizeof linter));
    }
}

GPtrArray *suites_find_linters(const Policy *policy, const Project *base)
{
    GPtrArray *linters = g_ptr_array_new_with_free_func(script_linter_free);
    g_autoptr(GPtrArray) wholes = find_whole_suites(policy, base, base);
    g_autoptr(GPtrArray) suites = suites_find(policy, base, base);
    FOR_EACH(const FoundSuite, suite, wholes)
        add_linters(linters, suite);
    FOR_EACH(const FoundSuite, suite, suites) {
        if (suite->workspace != NULL)
            add_linters(linters, suite);
    }
    return linters;
}

/* People write a suite's globs from the top or from its folder. */
static bool globs_match(const FoundSuite *suite, Strings globs, const char *path)
{
    const char *inside = path_below(suite->dir, path);
    return glob_match_paths(globs, path) || (inside != NULL && glob_match_paths(globs, inside));
}

/* A script or a file of settings that the command names, such as `./run-tests`. */
static bool is_named_by(const Invocation *invocation, const char *path)
{
    g_autofree char *arguments = g_strjoinv(" ", invocation->arguments);
    g_autofree char *command = g_strconcat(invocation->before, " ", arguments, NULL);
    g_auto(GStrv) words = g_strsplit_set(command, " \t\n=;&|'\"", -1);
    FOR_EACH_STRING(word, words) {
        if (text_equal(g_str_has_prefix(word, "./") ? word + strlen("./") : word, path))
            return regex_finds(REGEX("(?i)test|check|conf|setup|\\.sh$|^[^.]+$"), path_name(path));
    }
    return false;
}

static bool is_in_another_language(const FoundSuite *suite, const char *path)
{
    Strings sources = suite->base->runner->sources;
    return sources != NULL && path_is_code(path) && !glob_match_paths(sources, path) &&
           !path_is_fixture(path);
}

static bool is_settings_file(const Runner *runner, const char *path)
{
    for (const SettingsFile *row = runner->settings; row->file != NULL; row++) {
        if (row->parts == NULL && row->passages == NULL && settings_file_matches(row, path))
            return true;
    }
    return false;
}

/* The helpers and settings that a workspace's members share lie at its top. */
static bool is_shared_by_members(const FoundSuite *suite, const char *path)
{
    const char *inside = suite->workspace != NULL ? path_below(suite->workspace, path) : NULL;
    g_autofree char *first = regex_capture(REGEX("^([^/]++/?)"), inside);
    return first != NULL && (path_is_test_by_convention(first) || path_is_test_support(first) ||
                             is_settings_file(suite->base->runner, first));
}

bool suite_owns(const FoundSuite *suite, const char *path)
{
    if (globs_match(suite, suite->settings.files, path) ||
        globs_match(suite, suite->settings.support, path) || is_shared_by_members(suite, path))
        return true;
    const char *inside = path_below(suite->dir, path);
    if (inside == NULL || is_in_another_language(suite, inside))
        return false;
    const Runner *runner = suite->base->runner;
    return path_is_test_by_convention(inside) || path_is_test_support(inside) ||
           is_settings_file(runner, inside) ||
           (runner->runs_file != NULL && runner->runs_file(suite->base, inside)) ||
           is_named_by(suite->base, inside);
}

static bool is_in_inner_module(const FoundSuite *suite, const Project *project, const char *folder)
{
    if (text_equal(folder, "."))
        return false;
    g_autofree char *module = g_build_filename(folder, suite->base->runner->module_file, NULL);
    g_autofree char *path = path_join(suite->dir, module);
    g_autofree char *parent = g_path_get_dirname(folder);
    return project_has(project, path) || is_in_inner_module(suite, project, parent);
}

bool suite_takes_language(const FoundSuite *suite, const char *path)
{
    Strings sources = suite->base->runner->sources;
    return sources != NULL ? glob_match_paths(sources, path) : path_below(suite->dir, path) != NULL;
}

static bool may_start_any_program(const Invocation *invocation)
{
    return invocation->runner->reports_programs || invocation->has_following_command ||
           strpbrk(invocation->before, "&;\n") != NULL;
}

bool suite_includes(const FoundSuite *suite, const Project *project, const char *path)
{
    const char *inside = path_below(suite->dir, path);
    if (inside == NULL)
        return globs_match(suite, suite->settings.files, path);
    if (!suite_takes_language(suite, path))
        return !path_is_code(path) && may_start_any_program(suite->base);
    g_autofree char *folder = g_path_get_dirname(inside);
    return suite->base->runner->module_file == NULL || !is_in_inner_module(suite, project, folder);
}

bool suite_names_tests(const FoundSuite *suite)
{
    return runner_names_tests(suite->head->runner);
}

char *suite_unit_of(const FoundSuite *suite, const Project *project, const char *path)
{
    const Runner *runner = suite->base->runner;
    const char *inside = path_below(suite->dir, path);
    if (inside == NULL || runner->runs_file == NULL || !g_utf8_validate(path, -1, NULL))
        return NULL;
    bool runs = suite->settings.files != NULL ? globs_match(suite, suite->settings.files, path)
                                              : runner->runs_file(suite->base, inside);
    if (!runs)
        return NULL;
    if (runner->module_file == NULL)
        return g_strdup(inside);
    g_autofree char *folder = g_path_get_dirname(inside);
    return is_in_inner_module(suite, project, folder) ? NULL : g_steal_pointer(&folder);
}
