#include "checks/ci/files/read.h"

#include "checks/ci/files/document.h"
#include "gate/base/glob.h"

static const char *const foreign_files[] = {
    ".circleci/config.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml",
    "Jenkinsfile",          ".drone.yml",  ".woodpecker.yml",     NULL};

bool ci_is_present(const Project *project)
{
    FOR_EACH_STRING(folder, CI_WORKFLOW_FOLDERS) {
        if (tree_has_folder(project->view, &project->commit, folder))
            return true;
    }
    return project_has(project, CI_GITLAB_FILE);
}

static void read_file(Ci *ci, const char *path)
{
    ci->files++;
    if (ci_is_full(ci, path))
        return;
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) document = ci_document_read(ci->project, path, &why);
    if (document == NULL)
        ci_add_unread(ci, path, NULL, why->message);
    else if (text_equal(path, CI_GITLAB_FILE))
        ci_add_gitlab(ci, document);
    else
        ci_add_workflow(ci, path, document);
}

Ci *ci_read(const Project *project)
{
    Ci *ci = ci_new(project);
    FOR_EACH_STRING(folder, CI_WORKFLOW_FOLDERS) {
        g_autoptr(GPtrArray) files =
            tree_list_folder(project->view, &project->commit, folder, NULL);
        FOR_EACH(const TreeFile, file, files) {
            if (glob_match_path("*.{yml,yaml}", file->path))
                read_file(ci, file->path);
        }
    }
    if (project_has(project, CI_GITLAB_FILE))
        read_file(ci, CI_GITLAB_FILE);
    FOR_EACH_STRING(path, foreign_files) {
        if (project_has(project, path))
            ci_add_unread(ci, path, NULL, "gate does not read this kind of CI");
    }
    return ci;
}
