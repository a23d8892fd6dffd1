#include "stages/exec/copies/stale_build.h"

#include "checks/project/path_kind.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"
#include "gate/base/regex.h"

#define COMPILED_SOURCE                                                                            \
    "(?<!\\.d)\\.(?:c|cc|cpp|cxx|h|hh|hpp|cu|pyx|pxd|rs|go|f90|zig|java|kt|scala|cs|swift|tsx?)$"
#define BUILD_FOLDER "^(?:_?build.*|cmake-build-.*|dist|out|target|bin|obj|lib)$"
/* Running tests writes these without building anything. */
#define RUN_OUTPUT "\\.(?:log|txt|xml|tmp|pyc|gcda|json)$|/Testing/"

enum { WATCH_LIMIT = 1000, PATH_SHOWN = 200 };

bool stale_build_is_compiled(const char *path)
{
    return pattern_finds(COMPILED_SOURCE, path) && !path_is_test_by_convention(path) &&
           !path_is_peripheral(path);
}

bool stale_build_may_hold(const Layer *made, const char *path)
{
    g_autofree char *script = regex_replace(REGEX("\\.([cm]?)tsx?$"), path_name(path), ".\\1js");
    g_autofree char *folder = g_strdup(path);
    while (made != NULL && made->folder != NULL && path_go_up(folder)) {
        g_autofree char *there = g_build_filename(made->folder, folder, NULL);
        g_autoptr(GPtrArray) names = file_list(there, NULL);
        FOR_EACH(const char, name, names) {
            if (pattern_finds(BUILD_FOLDER, name) || text_equal(name, script))
                return true;
        }
    }
    return false;
}

static char *describe(const char *build, const char *changed)
{
    g_autofree char *file = text_clip(changed, PATH_SHOWN);
    g_autofree char *place = text_clip(build, PATH_SHOWN);
    return g_strdup_printf("The tests had `%s` from before the run, so both sides ran the same "
                           "build of `%s`",
                           place, file);
}

static bool was_built_again(const char *build, const SandboxOutcome *outcome)
{
    FOR_EACH(const Attempt, attempt, outcome->events->attempts) {
        const char *path = attempt->subject;
        if (attempt->kind == ATTEMPT_CHANGE && !pattern_finds(RUN_OUTPUT, path) &&
            (path_within(path, build) || pattern_finds("\\.(?:so|o)$", path)))
            return true;
    }
    return false;
}

void stale_copy_clear(StaleCopy *copy)
{
    g_clear_pointer(&copy->path, g_free);
}

char *stale_copy_describe(const StaleCopy *copy, const SandboxOutcome *outcome)
{
    return copy->path != NULL && !was_built_again(copy->path, outcome)
               ? describe(copy->path, copy->changed)
               : NULL;
}

static bool is_build(const char *top, const char *path)
{
    g_autofree char *full = g_build_filename(top, path, NULL);
    if (g_file_test(full, G_FILE_TEST_IS_DIR))
        return pattern_finds(BUILD_FOLDER, path_name(path));
    return g_file_test(full, G_FILE_TEST_IS_EXECUTABLE) || pattern_finds("\\.(?:so|a|jar)$", path);
}

/* Adds the folders below those that are watched, and the names of all that they hold. */
static void walk(const char *top, GPtrArray *watched, GTree *names)
{
    FOR_EACH(const char, folder, watched) {
        g_autoptr(GPtrArray) listed = path_patterns_list(top, folder);
        FOR_EACH(const char, name, listed) {
            g_autofree char *full = g_build_filename(top, folder, name, NULL);
            string_map_put(names, name, NULL);
            if (watched->len < WATCH_LIMIT && g_file_test(full, G_FILE_TEST_IS_DIR))
                g_ptr_array_add(watched, path_patterns_join(folder, name));
        }
    }
}

void kept_builds_find(KeptBuilds *builds, const Run *run, const GPtrArray *installed,
                      const Layer *made)
{
    const char *top = view_checkout(run->view);
    *builds = (KeptBuilds){paths_new(), paths_new()};
    FOR_EACH(const char, path, installed) {
        if (is_build(top, path) && (made == NULL || !path_exists(made->folder, path))) {
            g_ptr_array_add(builds->kept, g_strdup(path));
            g_ptr_array_add(builds->watched, g_strdup(path));
        }
    }
    g_autoptr(GTree) names = string_map_new(NULL);
    walk(top, builds->watched, names);
    FOR_EACH(const ChangedFile, file, run->change->files) {
        bool is_copied = string_map_has(names, path_name(file->path)) && path_is_code(file->path) &&
                         !path_is_test_by_convention(file->path);
        if (builds->kept->len > 0 && (is_copied || stale_build_is_compiled(file->path)))
            builds->changed = builds->changed ?: file->path;
    }
    if (builds->changed == NULL)
        g_ptr_array_set_size(builds->watched, 0);
    g_ptr_array_add(builds->watched, NULL);
}

void kept_builds_clear(KeptBuilds *builds)
{
    g_clear_pointer(&builds->kept, g_ptr_array_unref);
    g_clear_pointer(&builds->watched, g_ptr_array_unref);
}

char *kept_builds_describe_use(const KeptBuilds *builds, const SandboxOutcome *outcome)
{
    if (builds->changed == NULL || !outcome->opened_watched)
        return NULL;
    FOR_EACH(const char, build, builds->kept) {
        if (was_built_again(build, outcome))
            return NULL;
    }
    return describe(builds->kept->pdata[0], builds->changed);
}
