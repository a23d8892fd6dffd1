#include "checks/project/tree.h"

#include "gate/base/text.h"
#include "gate/git/hunks.h"

void project_clear(Project *project)
{
    g_clear_pointer(&project->files, g_ptr_array_unref);
}

bool project_list(Project *project, GError **error)
{
    project->files = tree_list(project->view, &project->commit, error);
    return project->files != NULL;
}

bool project_has(const Project *project, const char *path)
{
    g_autoptr(TreeFile) file = tree_find(project->view, &project->commit, path, NULL);
    return file != NULL && tree_file_is_regular(file);
}

bool project_has_any(const Project *project, const char *folder, Strings names)
{
    FOR_EACH_STRING(name, names) {
        g_autofree char *path = path_join(folder, name);
        if (project_has(project, path))
            return true;
    }
    return false;
}

char *project_text(View *view, const TreeFile *file)
{
    if (file == NULL || !tree_file_is_regular(file))
        return NULL;
    g_autoptr(Blob) blob = view_load(view, file, PROJECT_FILE_LIMIT, NULL);
    g_autoptr(Blob) text = blob != NULL ? text_decode(blob, NULL) : NULL;
    return text != NULL ? g_strndup(text->bytes, text->size) : NULL;
}

char *project_read(const Project *project, const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    g_autoptr(TreeFile) file = tree_find(project->view, &project->commit, path, NULL);
    return project_text(project->view, file);
}

unsigned project_follow_line(const Project *from, const Project *to, const char *path,
                             unsigned line)
{
    g_autoptr(TreeFile) here = tree_find(from->view, &from->commit, path, NULL);
    g_autoptr(TreeFile) there = tree_find(to->view, &to->commit, path, NULL);
    if (here != NULL && there != NULL && object_id_equal(&here->id, &there->id))
        return line;
    g_autofree char *before = project_text(from->view, here);
    g_autofree char *after = project_text(to->view, there);
    if (before == NULL || after == NULL)
        return 0;
    const Blob old = blob_of_string(path, before);
    const Blob new = blob_of_string(path, after);
    g_autoptr(Hunks) hunks = hunks_between(&old, &new, NULL);
    return hunks != NULL ? hunks_follow_line(hunks, line) : 0;
}
