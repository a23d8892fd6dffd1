#include "stages/exec/version_files.h"

#include "checks/project/path_kind.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"
#include "gate/base/regex.h"
#include "gate/git/worktree.h"

#define VERSION_FILE                                                                               \
    "(?i)^(?:\\w*[_.-])?version(?:[_.-]\\w*)?\\.(?:pyi?|[cm]?[jt]s|go|rb|rs|php|h|hpp|txt)$|"      \
    "^_*version$|^__about__\\.py$"

typedef struct {
    GPtrArray *paths; /* NULL until they were looked for; guarded by the run's lock */
} VersionFiles;

static void *files_create(G_GNUC_UNUSED Run *run)
{
    return g_new0(VersionFiles, 1);
}

static void files_destroy(void *data)
{
    g_clear_pointer(&((VersionFiles *)data)->paths, g_ptr_array_unref);
    g_free(data);
}

static const RunState files_state = {files_create, files_destroy};

static void find_in(const char *top, const char *folder, const Checkout *head, GPtrArray *found)
{
    g_autoptr(GPtrArray) names = path_patterns_list(top, folder);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = path_patterns_join(folder, name);
        if (checkout_has(head, path) || !pattern_finds(VERSION_FILE, name))
            continue;
        g_autofree char *full = g_build_filename(top, path, NULL);
        if (g_file_test(full, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(found, g_steal_pointer(&path));
    }
}

/* One that is not ignored was forgotten, and the tests are to show that. */
static GPtrArray *find(View *view, const Checkout *head)
{
    GPtrArray *found = paths_new();
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH_NODE(node, head->files) {
        const char *path = g_tree_node_key(node);
        g_autofree char *folder = g_strndup(path, MAX(path_name(path) - path, 1) - 1);
        if (!string_map_has(seen, folder) && path_is_code(path) && string_map_add(seen, folder))
            find_in(view_checkout(view), folder, head, found);
    }
    worktree_keep_ignored(view, found);
    return found;
}

const GPtrArray *version_files_find(Run *run, const Checkout *head)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    VersionFiles *files = run_state(run, &files_state);
    if (files->paths == NULL)
        files->paths = find(run->view, head);
    return files->paths;
}
