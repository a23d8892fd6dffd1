#include "stages/exec/git_objects.h"

#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "gate/git/index.h"

/* Whatever reads a repository opens `info/alternates` in each folder that it borrows from. Empty
 * folders come first, and their files are the triggers. Eight give packing six minutes. */
enum { TRIGGER_COUNT = 8 };

static bool fill(void *data, GError **error)
{
    const GitObjects *objects = data;
    g_autofree char *staged =
        objects->index_of != NULL ? index_list_blobs(objects->index_of, NULL) : NULL;
    return reachable_packs_link(objects->packs, &objects->commit, staged, objects->pack_folder,
                                error);
}

/* The command may be another user, whatever the caller's umask. The caller frees the path. */
static char *make_readable(const char *parent, const char *name)
{
    char *path = g_build_filename(parent, name, NULL);
    mkdir(path, 0755);
    chmod(path, 0755);
    return path;
}

static bool push_alternates(Volume *workspace, const GString *alternates, GError **error)
{
    g_autofree char *folder = scratch_folder("alternates", error);
    if (folder == NULL)
        return false;
    g_autofree char *path = g_build_filename(folder, ".git/objects/info/alternates", NULL);
    volume_push_folder(workspace, folder);
    return file_write(path, alternates->str, alternates->len, error);
}

bool git_objects_push(GitObjects *objects, Volume *workspace, GError **error)
{
    g_autofree char *folder = scratch_folder("history", error);
    if (folder == NULL ||
        (chmod(folder, 0755) != 0 && !fail_errno(error, "cannot open %s", folder)))
        return false;
    g_autoptr(GString) alternates = g_string_new(NULL);
    g_auto(GStrv) triggers = g_new0(char *, TRIGGER_COUNT + 1);
    for (int i = 0; i < TRIGGER_COUNT; i++) {
        g_autofree char *empty = make_readable(folder, (char[]){(char)('0' + i), '\0'});
        g_autofree char *info = make_readable(empty, "info");
        triggers[i] = g_build_filename(info, "alternates", NULL);
        g_string_append_printf(alternates, "%s\n", empty);
    }
    g_string_append_printf(alternates, "%s\n", folder);
    objects->pack_folder = make_readable(folder, "pack");
    objects->folder = on_demand_new(folder, (Strings)triggers, fill, objects, error);
    return objects->folder != NULL && push_alternates(workspace, alternates, error);
}

void git_objects_clear(GitObjects *objects)
{
    g_clear_pointer(&objects->folder, on_demand_free);
    g_clear_pointer(&objects->pack_folder, g_free);
}

char *git_objects_describe_gap(const GitObjects *objects)
{
    const GError *cause = objects->folder != NULL ? on_demand_error(objects->folder) : NULL;
    return cause != NULL ? g_strdup_printf("it got none of the repository's history, which takes a "
                                           "working `git` outside the sandbox (%s)",
                                           cause->message)
                         : NULL;
}
