#include "checks/setup/projects.h"

#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

static void needed_project_free(void *data)
{
    NeededProject *project = data;
    g_free(project->dir);
    g_tree_unref(project->words);
    g_free(project);
}

GPtrArray *needed_projects_new(void)
{
    return g_ptr_array_new_with_free_func(needed_project_free);
}

typedef struct {
    GPtrArray *projects;
    const Project *base;
    const PackageUser *user;
    Strings words;
    const PackageSource *source;
    GStrv (*members)(const Project *project, const char *dir);
    bool (*holds_only_settings)(const Project *project, const char *dir);
} Search;

static bool has_lockfile(const Project *base, const char *dir, const PackageManager *manager)
{
    return project_has_any(base, dir, manager->lockfiles);
}

static bool has_files_of(const PackageSource *source, const Project *commit, const char *dir)
{
    FOR_EACH_MANAGER(manager) {
        if (manager->source == source && (project_has_any(commit, dir, manager->manifests) ||
                                          has_lockfile(commit, dir, manager)))
            return true;
    }
    return false;
}

bool needed_project_is_in(const NeededProject *project, const Project *commit)
{
    return has_files_of(project->source, commit, project->dir);
}

static bool is_project(const Search *search, const char *dir)
{
    if (has_files_of(search->source, search->base, dir))
        return search->holds_only_settings == NULL ||
               !search->holds_only_settings(search->base, dir);
    /* A Gradle build may have nothing else at its top. */
    g_auto(GStrv) members = search->members != NULL ? search->members(search->base, dir) : NULL;
    return members != NULL;
}

static bool is_member(Strings globs, const char *inside)
{
    bool listed = false;
    FOR_EACH_STRING(glob, globs) {
        g_autofree char *folder = path_join(".", glob + (glob[0] == '!'));
        g_autofree char *anchored = g_strconcat("/", folder, NULL);
        if (glob_match_path(anchored, inside))
            listed = glob[0] != '!';
    }
    return listed;
}

/* The workspace that installs for the project in `dir`, or else `dir`. */
static char *find_root(const Search *search, const char *dir)
{
    FOR_EACH_MANAGER(manager) {
        if (manager->source == search->source && has_lockfile(search->base, dir, manager))
            return g_strdup(dir);
    }
    g_autofree char *above = g_strdup(dir);
    while (search->members != NULL && path_go_up(above)) {
        g_auto(GStrv) globs = search->members(search->base, above);
        if (is_member((Strings)globs, path_below(above, dir)))
            return find_root(search, above);
    }
    return g_strdup(dir);
}

static NeededProject *find_or_add(const Search *search, const char *dir)
{
    FOR_EACH(NeededProject, project, search->projects) {
        if (project->source == search->source && text_equal(project->dir, dir))
            return project;
    }
    const NeededProject project = {search->source, g_strdup(dir), string_map_new(NULL)};
    g_ptr_array_add(search->projects, g_memdup2(&project, sizeof project));
    return list_at(search->projects, search->projects->len - 1);
}

static void add(const Search *search, const char *dir)
{
    g_autofree char *root = find_root(search, dir);
    NeededProject *project = find_or_add(search, root);
    FOR_EACH_STRING(word, search->words) {
        if (string_map_add(project->words, word) || !search->user->is_linter)
            string_map_put(project->words, word, search->user->is_linter ? NULL : project);
    }
    project->for_linters |= search->user->is_linter;
    project->is_certain |= search->user->is_known && !search->user->is_linter;
    project->is_below |=
        path_below(root, search->user->dir) == NULL && !text_equal(root, search->user->dir);
}

static bool add_from_above(const Search *search)
{
    bool found = false;
    g_autofree char *dir = g_strdup(search->user->dir);
    do {
        if (is_project(search, dir)) {
            add(search, dir);
            found = true;
        }
    } while ((!found || search->source->nests) && path_go_up(dir));
    return found;
}

/* With `named_only`, those whose folder the command mentions, as `cd web && npm test` does. */
static bool add_from_below(const Search *search, bool named_only)
{
    bool found = false;
    FOR_EACH(const TreeFile, file, search->base->files) {
        const PackageManager *manager = manager_of_manifest(path_name(file->path));
        const char *inside = path_below(search->user->dir, file->path);
        if (manager == NULL || manager->source != search->source ||
            !regex_finds(REGEX("^([^/.][^/]*/){1,3}[^/]+$"), inside))
            continue;
        g_autofree char *dir = g_path_get_dirname(file->path);
        if (named_only ? strings_contain(search->words, path_name(dir))
                       : !path_is_peripheral(inside) && !path_is_test_by_convention(inside)) {
            add(search, dir);
            found = true;
        }
    }
    return found;
}

static bool uses_source(const Search *search)
{
    FOR_EACH_STRING(name, search->source->code) {
        if (!search->user->is_known || glob_match_paths(search->user->code, name))
            return true;
    }
    return false;
}

static bool starts_tool(const Search *search)
{
    FOR_EACH_STRING(tool, search->source->tools) {
        if (strings_contain(search->words, tool))
            return true;
    }
    return false;
}

void needed_projects_add(GPtrArray *projects, const Project *base, const PackageUser *user)
{
    g_auto(GStrv) words = g_strsplit_set(user->command, " \t\n;&|()/=\"'", -1);
    const PackageSource *previous = NULL;
    FOR_EACH_ROW(Installer, installer, installers) {
        const Search search = {projects,
                               base,
                               user,
                               (Strings)words,
                               installer->manager->source,
                               installer->members,
                               installer->holds_only_settings};
        if (search.source == previous || !uses_source(&search))
            continue;
        previous = search.source;
        bool found = add_from_above(&search);
        if (!user->is_known ||
            regex_finds(REGEX("(^|\\s|\\()(cd|-C|--(prefix|dir|cwd))\\b"), user->command))
            found |= add_from_below(&search, true);
        if (!found && user->is_known && !user->is_linter)
            found = add_from_below(&search, false);
        if (!found && (starts_tool(&search) || has_files_of(search.source, base, user->dir)))
            add(&search, user->dir);
    }
}

static unsigned weigh(const Installer *installer, const NeededProject *project, const Project *base)
{
    enum { CALLED = 1, MANIFEST = 2, OWN_SIGN = 4 };
    const PackageManager *manager = installer->manager;
    bool is_called = false;
    FOR_EACH_STRING(program, manager->programs)
        is_called |= string_map_has(project->words, program);
    bool is_declared = installer->is_declared != NULL && installer->is_declared(base, project->dir);
    unsigned signs = is_declared + has_lockfile(base, project->dir, manager);
    if (signs > 0)
        return OWN_SIGN * signs;
    return project_has_any(base, project->dir, manager->manifests) ? MANIFEST + CALLED * is_called
                                                                   : 0;
}

const Installer *needed_project_installer(const NeededProject *project, const Project *base)
{
    const Installer *chosen = NULL;
    unsigned best = 0;
    FOR_EACH_ROW(Installer, installer, installers) {
        if (installer->manager->source != project->source)
            continue;
        unsigned weight = weigh(installer, project, base);
        /* In a tie the usual one loses: its files are often left over. */
        if (chosen == NULL || (weight >= best && weight > 0)) {
            chosen = installer;
            best = weight;
        }
    }
    return chosen;
}
