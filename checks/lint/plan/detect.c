#include "checks/lint/plan/detect.h"

#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/tree.h"

typedef struct {
    char *dir;
    GPtrArray *files;  /* TreeFile */
    GHashTable *found; /* rows to FoundSettings, or to NULL where it has none */
} Folder;

struct Detector {
    View *view;
    ObjectId base;
    GTree *folders;
    GString *tasks;       /* NULL until they are asked about */
    GHashTable *in_tasks; /* a pattern to whether they have it */
    GError *error;        /* the first */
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
    *detector = (Detector){view, *base, string_map_new(folder_free),
                           .in_tasks = g_hash_table_new(NULL, NULL)};
    return detector;
}

void detector_free(Detector *detector)
{
    g_tree_unref(detector->folders);
    g_hash_table_unref(detector->in_tasks);
    if (detector->tasks != NULL)
        g_string_free(detector->tasks, TRUE);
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

const GPtrArray *detector_files(Detector *detector, const char *dir)
{
    return open_folder(detector, dir)->files;
}

/* The files that a glob such as ".github/x.y*ml" names, borrowed. */
static GPtrArray *find_files(Detector *detector, const char *dir, const char *glob)
{
    const char *name = path_name(glob);
    g_autofree char *within = g_strdup_printf("%s%.*s", dir, (int)(name - glob), glob);
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH(TreeFile, file, detector_files(detector, within)) {
        if (settings_name_matches(name, path_name(file->path)))
            g_ptr_array_add(found, file);
    }
    return found;
}

static json_t *read_document(Detector *detector, const TreeFile *file, const SettingsFile *row)
{
    /* A list of requirements can be of any size. */
    bool is_text = row->passages != NULL;
    g_autoptr(Blob) blob =
        view_load(detector->view, file, SETTINGS_SIZE_LIMIT, is_text ? NULL : error_slot(detector));
    if (blob == NULL)
        return NULL;
    json_t *document = is_text ? NULL : settings_parse(blob) ?: settings_parse_yaml(blob);
    g_autoptr(Blob) text = document == NULL ? text_decode(blob, NULL) : NULL;
    return text != NULL ? json_text(text->bytes) : document;
}

static FoundSettings *read_row(Detector *detector, const char *dir, const SettingsFile *row)
{
    g_autoptr(GPtrArray) files =
        row->role != SETTINGS_AUXILIARY ? find_files(detector, dir, row->file) : NULL;
    FOR_EACH(const TreeFile, file, files) {
        g_autoptr(json_t) document = read_document(detector, file, row);
        g_autoptr(json_t) parts = settings_select(document, row->parts);
        if ((row->parts != NULL && json_object_size(parts) == 0) ||
            (row->passages != NULL &&
             !pattern_finds(row->passages, json_string_value(document) ?: "")))
            continue;
        FoundSettings *found = g_new(FoundSettings, 1);
        *found = (FoundSettings){dir, row, g_strdup(file->path + strlen(dir)),
                                 g_steal_pointer(&document)};
        return found;
    }
    return NULL;
}

const FoundSettings *detector_look(Detector *detector, const SettingsFile *rows, const char *dir)
{
    Folder *folder = open_folder(detector, dir);
    if (rows == NULL || g_hash_table_contains(folder->found, rows))
        return g_hash_table_lookup(folder->found, rows);
    FoundSettings *found = NULL;
    for (const SettingsFile *row = rows; row->file != NULL && found == NULL; row++)
        found = read_row(detector, folder->dir, row);
    g_hash_table_insert(folder->found, (void *)rows, found);
    return found;
}

const FoundSettings *detector_nearest(Detector *detector, const SettingsFile *rows,
                                      const char *path)
{
    if (rows == NULL || rows->file == NULL)
        return NULL;
    for (const char *end = path_name(path);; end--) {
        if (end != path && end[-1] != '/')
            continue;
        g_autofree char *dir = g_strndup(path, end - path);
        const FoundSettings *found = detector_look(detector, rows, dir);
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
    g_autofree char *name = g_strndup(dir, MAX(strlen(dir), 1) - 1);
    return text_empty(name) || tree_has_folder(detector->view, &detector->base, name);
}

#define CI_FILES ".github/workflows/*.y*ml", ".gitea/workflows/*.y*ml", ".gitlab-ci.yml"

bool detector_has_ci(Detector *detector)
{
    FOR_EACH_STRING(glob, STRINGS(CI_FILES)) {
        g_autoptr(GPtrArray) files = find_files(detector, "", glob);
        FOR_EACH(const TreeFile, file, files) {
            /* The jobs that `gate init` writes say nothing of what the project checks. */
            if (!glob_match_path("gate{,-post}.yml", path_name(file->path)))
                return true;
        }
    }
    return false;
}

static GString *read_tasks(Detector *detector)
{
    GString *tasks = g_string_new(NULL);
    FOR_EACH_STRING(glob,
                    STRINGS(CI_FILES, "{GNUm,M,m}akefile", "[Jj]ustfile", "{tox.ini,noxfile.py}",
                            ".golangci.*", "scripts/{check,lint,format}{,.sh}")) {
        g_autoptr(GPtrArray) files = find_files(detector, "", glob);
        FOR_EACH(const TreeFile, file, files) {
            g_autoptr(Blob) blob = view_load(detector->view, file, SETTINGS_SIZE_LIMIT, NULL);
            g_autofree char *code =
                regex_remove(REGEX("(?m)(?:^|[ \\t])#.*+"), blob != NULL ? blob->bytes : "");
            g_string_append_printf(tasks, "%s\n", code);
        }
    }
    return tasks;
}

bool detector_tasks_have(Detector *detector, const char *pattern)
{
    if (pattern == NULL)
        return false;
    if (detector->tasks == NULL)
        detector->tasks = read_tasks(detector);
    if (!g_hash_table_contains(detector->in_tasks, pattern))
        g_hash_table_insert(detector->in_tasks, (void *)pattern,
                            GINT_TO_POINTER(pattern_finds(pattern, detector->tasks->str)));
    return g_hash_table_lookup(detector->in_tasks, pattern) != NULL;
}

bool detector_finish(Detector *detector, GError **error)
{
    if (detector->error == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&detector->error));
    return false;
}
