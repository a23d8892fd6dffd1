#include "checks/tests/plan/suite_reach.h"

#include "checks/project/path_kind.h"
#include "checks/project/symlinks.h"
#include "gate/base/glob.h"

enum { LINK_DEPTH = 8, ALIASES_LIMIT = 100000 };

struct SuiteReach {
    const Change *change;
    const Project *head;
    GPtrArray *aliases; /* the changed files' other paths, through links; NULL until needed */
};

SuiteReach *suite_reach_new(const Change *change, const Project *head)
{
    return g_memdup2(&(SuiteReach){change, head}, sizeof(SuiteReach));
}

void suite_reach_free(SuiteReach *reach)
{
    g_clear_pointer(&reach->aliases, g_ptr_array_unref);
    g_free(reach);
}

static void add_aliases(GPtrArray *aliases, GTree *links, const char *path, unsigned depth)
{
    g_autofree char *target = g_strdup(path);
    do {
        const GPtrArray *leading = g_tree_lookup(links, target);
        FOR_EACH(const char, link, leading) {
            if (depth == LINK_DEPTH || aliases->len >= ALIASES_LIMIT)
                return;
            char *alias = path_join(link, path_below(target, path) ?: ".");
            g_ptr_array_add(aliases, alias);
            add_aliases(aliases, links, alias, depth + 1);
        }
    } while (path_go_up(target));
}

static bool is_reached_by_link(SuiteReach *reach, Strings when)
{
    if (reach->aliases == NULL) {
        reach->aliases = paths_new();
        g_autoptr(GTree) links = symlinks_by_target(reach->head->view, reach->head->files);
        FOR_EACH(const ChangedFile, file, reach->change->files)
            add_aliases(reach->aliases, links, file->path, 0);
    }
    FOR_EACH(const char, alias, reach->aliases) {
        if (glob_match_paths(when, alias))
            return true;
    }
    return reach->aliases->len >= ALIASES_LIMIT;
}

static bool may_match_below(const char *glob, const char *folder)
{
    g_auto(GStrv) wanted = g_strsplit(glob + (*glob == '/'), "/", -1);
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    if (*glob != '/' && (wanted[0] == NULL || text_empty(wanted[1])))
        return true;
    for (size_t i = 0; parts[i] != NULL && !text_empty(wanted[i]); i++) {
        /* Braces may hold slashes, so the parts of such a glob tell nothing. */
        if (strstr(wanted[i], "**") != NULL || (strchr(wanted[i], '{') && !strchr(wanted[i], '}')))
            return true;
        if (!glob_match_path(wanted[i], parts[i]))
            return false;
    }
    return true;
}

static bool needs_submodule(const FoundSuite *suite, const char *path)
{
    FOR_EACH_STRING(glob, suite->settings.when) {
        if (*glob != '!' && may_match_below(glob, path))
            return true;
    }
    return !text_equal(suite->dir, ".") && path_within(path, suite->dir);
}

/* Whether the suite's files get their packages by what `path` says. They do not if they have a
 * lockfile of their own, or are projects of other ecosystems only. */
static bool needs_packages(const FoundSuite *suite, const Project *head, const char *path)
{
    const PackageManager *changed = manager_of_file(path_name(path));
    if (changed == NULL)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    if (text_equal(path_name(folder), "gradle"))
        path_go_up(folder);
    bool has_files = false, has_same = false, has_other = false;
    FOR_EACH(const TreeFile, file, head->files) {
        const char *inside = path_below(folder, file->path);
        if (inside == NULL || !glob_match_paths(suite->settings.when, file->path))
            continue;
        has_files = true;
        const char *name = path_name(inside);
        const PackageManager *own = name != inside ? manager_of_file(name) : NULL;
        if (own == NULL || path_is_test_by_convention(inside) || path_is_peripheral(inside))
            continue;
        bool is_same = own->source == changed->source;
        if (is_same && own != &manager_pip && glob_match_paths(own->lockfiles, name))
            return false;
        has_same |= is_same;
        has_other |= !is_same;
    }
    return has_files && (has_same || !has_other);
}

static bool is_excluded(Strings when, const char *path)
{
    FOR_EACH_STRING(glob, when) {
        if (*glob == '!' && glob_match_path(glob + 1, path))
            return true;
    }
    return false;
}

static bool depends_on(const FoundSuite *suite, const Project *head, const ChangedFile *file)
{
    if (is_excluded(suite->settings.when, file->path))
        return false;
    if (file->before.mode == FILE_SUBMODULE || file->after.mode == FILE_SUBMODULE)
        return needs_submodule(suite, file->path);
    return needs_packages(suite, head, file->path);
}

static bool may_matter(const FoundSuite *suite, const char *path)
{
    return path != NULL && (path_below(suite->dir, path) != NULL || !path_is_inert(path));
}

bool suite_reach_includes(SuiteReach *reach, const FoundSuite *suite)
{
    Strings when = suite->settings.when;
    if (when == NULL ? suite->index >= 0 : change_touches(reach->change, when))
        return true;
    FOR_EACH(const ChangedFile, file, reach->change->files) {
        if (when != NULL ? depends_on(suite, reach->head, file)
                         : may_matter(suite, file->before.path) || may_matter(suite, file->path))
            return true;
    }
    return when != NULL && is_reached_by_link(reach, when);
}
