#pragma once

#include "checks/ci/files/job.h"

#define CI_GITLAB_FILE ".gitlab-ci.yml"
#define CI_WORKFLOW_FOLDERS STRINGS(".github/workflows", ".gitea/workflows", ".forgejo/workflows")

/* Whether the commit has a file that ci_read would look at. It opens none. */
bool ci_is_present(const Project *project);
/* Every job of the commit's CI. What cannot be read is a job that says so. */
Ci *ci_read(const Project *project);

/* These add the jobs of one parsed file. */
void ci_add_workflow(Ci *ci, const char *path, const json_t *workflow);
void ci_add_gitlab(Ci *ci, const json_t *document);
