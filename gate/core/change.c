#include "gate/core/change.h"

#include <stdlib.h>

#include "gate/base/glob.h"

void tree_file_free(TreeFile *file)
{
    g_free(file->path);
    g_free(file);
}

void changed_file_free(ChangedFile *file)
{
    if (file == NULL)
        return;
    g_free(file->before.path);
    g_free(file->after.path);
    g_free(file);
}

void change_free(Change *change)
{
    g_free(change->base_name);
    g_clear_pointer(&change->commits, g_array_unref);
    g_clear_pointer(&change->files, g_ptr_array_unref);
    g_free(change);
}

static int compare_to_path(const void *path, const void *file)
{
    return strcmp(path, (*(const ChangedFile *const *)file)->path);
}

const ChangedFile *change_find_file(const Change *change, const char *path)
{
    if (list_length(change->files) == 0)
        return NULL;
    const ChangedFile **found =
        bsearch(path, change->files->pdata, change->files->len, sizeof(void *), compare_to_path);
    return found != NULL ? *found : NULL;
}

bool change_touches(const Change *change, Strings globs)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        if (glob_match_paths(globs, file->path) ||
            (file->before.path != NULL && glob_match_paths(globs, file->before.path)))
            return true;
    }
    return false;
}

const ObjectId *change_baseline(const Change *change, const ObjectId *tested)
{
    return object_id_equal(tested, &change->head) ? &change->merge_base : &change->base;
}
