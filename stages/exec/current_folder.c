#include "stages/exec/current_folder.h"

#include <stdlib.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "gate/git/clean_repository.h"
#include "gate/git/index.h"
#include "stages/exec/installed.h"
#include "stages/exec/installed_settings.h"

/* In a linked worktree or a submodule, the index lies elsewhere. */
static bool keep_only_index(const View *view, Layer *layer, GError **error)
{
    g_autoptr(GPtrArray) names = file_list(".git", NULL);
    if (names == NULL || g_file_test(".git", G_FILE_TEST_IS_SYMLINK)) {
        g_autofree char *git_directory = g_build_filename(layer->folder, ".git", NULL);
        return access(view_source_index(view), F_OK) != 0 ||
               index_copy(view, git_directory, "index", error);
    }
    FOR_EACH(const char, name, names) {
        if (!text_equal(name, "index") && !g_str_has_prefix(name, "sharedindex."))
            g_ptr_array_add(layer->removed, g_build_filename(".git", name, NULL));
    }
    return true;
}

/* A CI's checkout keeps the token in `.git/config`, and a person's has stashes and other work. */
static bool replace_repository(CurrentFolder *folder, Volume *workspace, GError **error)
{
    g_autoptr(Layer) layer = layer_new(NULL);
    volume_push(workspace, layer);
    folder->view = view_create(".", NULL);
    if (folder->view == NULL || !text_equal(view_checkout(folder->view), workspace->path)) {
        g_ptr_array_add(layer->removed, g_strdup(".git"));
        return true;
    }
    ObjectId head = {0};
    view_resolve(folder->view, "HEAD", &head, NULL);
    g_autofree char *branch = view_current_branch(folder->view);
    folder->objects = (GitObjects){reachable_packs_new(folder->view, &head), head, folder->view};
    return (layer->folder = scratch_folder("git", error)) != NULL &&
           keep_only_index(folder->view, layer, error) &&
           clean_repository_write_refs(folder->view, layer->folder, &head, branch, error) &&
           git_objects_push(&folder->objects, workspace, error);
}

bool current_folder_add(CurrentFolder *folder, Volumes *volumes, GError **error)
{
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    if (here == NULL)
        return fail_errno(error, "cannot find the current folder");
    if ((home != NULL && path_within(home, here)) || volumes_find(volumes, here) != NULL ||
        text_equal(here, "/"))
        return fail(error, GATE_ERROR_DENIED,
                    "the command would see all of %s, credentials included; run it from the "
                    "project's own folder",
                    here);
    Volume *workspace = volumes_add(volumes, here, VOLUME_WORKSPACE);
    volume_push_folder(workspace, here);
    g_autoptr(GPtrArray) installed = paths_new();
    installed_find_usual(here, "", installed);
    return installed_settings_cover(workspace, installed, error) &&
           (!path_exists(here, ".git") || replace_repository(folder, workspace, error));
}

void current_folder_clear(CurrentFolder *folder)
{
    git_objects_clear(&folder->objects);
    g_clear_pointer(&folder->objects.packs, reachable_packs_free);
    g_clear_pointer(&folder->view, view_free);
}
