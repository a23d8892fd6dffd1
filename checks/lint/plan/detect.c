#include "checks/lint/plan/detect.h"

#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/git/tree.h"

typedef struct {
    char *dir;
    GPtrArray *files;  /* TreeFile */
    GHashTable *found; /* Linter to FoundSettings, or to NULL where it has none */
} Folder;

struct Detector {
    View *view;
    ObjectId base;
    GTree *folders;
    GError *error; /* the first */
};

static void found_settings_free(void *data)
{
    FoundSettings *found = data;
    if (found == NULL)
        return;
    g_free(found->file);
    json_decref(found->document);
    g_free(found);
}

static void folder_free(void *data)
{
    Folder *folder = data;
    g_free(folder->dir);
    g_clear_pointer(&folder->files, g_ptr_array_unref);
    g_hash_table_unref(folder->found);
    g_free(folder);
}

Detector *detector_new(View *view, const ObjectId *base)
{
    Detector *detector = g_new(Detector, 1);
    *detector = (Detector){view, *base, string_map_new(folder_free)};
    return detector;
}

void detector_free(Detector *detector)
{
    g_tree_unref(detector->folders);
    g_clear_error(&detector->error);
    g_free(detector);
}

static GError **error_slot(Detector *detector)
{
    return detector->error == NULL ? &detector->error : NULL;
}

static Folder *open_folder(Detector *detector, const char *dir)
{
    Folder *folder = g_tree_lookup(detector->folders, dir);
    if (folder != NULL)
        return folder;
    g_autofree char *name = g_strndup(dir, MAX(strlen(dir), 1) - 1);
    folder = g_new(Folder, 1);
    folder->dir = g_strdup(dir);
    folder->files = tree_list_folder(detector->view, &detector->base, name, error_slot(detector));
    folder->found = g_hash_table_new_full(NULL, NULL, NULL, found_settings_free);
    string_map_put(detector->folders, dir, folder);
    return folder;
}

static const TreeFile *find_file(Detector *detector, const char *dir, const SettingsFile *row)
{
    const char *name = path_name(row->file);
    g_autofree char *within = g_strdup_printf("%s%.*s", dir, (int)(name - row->file), row->file);
    FOR_EACH(const TreeFile, file, open_folder(detector, within)->files) {
        if (glob_match_name(name, path_name(file->path)))
            return file;
    }
    return NULL;
}

static FoundSettings *read_row(Detector *detector, const char *dir, const SettingsFile *row)
{
    const TreeFile *file = row->role != SETTINGS_AUXILIARY ? find_file(detector, dir, row) : NULL;
    if (file == NULL)
        return NULL;
    g_autoptr(Blob) blob =
        view_load(detector->view, file, SETTINGS_SIZE_LIMIT, error_slot(detector));
    g_autoptr(json_t) document =
        blob != NULL ? settings_parse(blob) ?: settings_parse_yaml(blob) : NULL;
    g_autoptr(json_t) parts = settings_select(document, row->parts);
    if (row->parts != NULL && json_object_size(parts) == 0)
        return NULL;
    FoundSettings *found = g_new(FoundSettings, 1);
    *found =
        (FoundSettings){dir, row, g_strdup(file->path + strlen(dir)), g_steal_pointer(&document)};
    return found;
}

const FoundSettings *detector_look(Detector *detector, const Linter *linter, const char *dir)
{
    Folder *folder = open_folder(detector, dir);
    if (g_hash_table_contains(folder->found, linter))
        return g_hash_table_lookup(folder->found, linter);
    FoundSettings *found = NULL;
    for (const SettingsFile *row = linter->settings; row->file != NULL && found == NULL; row++)
        found = read_row(detector, folder->dir, row);
    g_hash_table_insert(folder->found, (void *)linter, found);
    return found;
}

const FoundSettings *detector_nearest(Detector *detector, const Linter *linter, const char *path)
{
    for (const char *end = path_name(path);; end--) {
        if (end != path && end[-1] != '/')
            continue;
        g_autofree char *dir = g_strndup(path, end - path);
        const FoundSettings *found = detector_look(detector, linter, dir);
        if (found != NULL) {
            g_autofree char *file = g_strconcat(dir, found->file, NULL);
            if (!path_is_fixture(file))
                return found;
        }
        if (end == path)
            return NULL;
    }
}

bool detector_has_folder(Detector *detector, const char *dir)
{
    return list_length(open_folder(detector, dir)->files) > 0;
}

bool detector_finish(Detector *detector, GError **error)
{
    if (detector->error == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&detector->error));
    return false;
}
