/* One commit's files, as the test checks look at them. A folder is written from the top, which is
 * itself ".". */
#pragma once

#include "gate/base/path.h"
#include "gate/git/tree.h"

#define PROJECT_FILE_LIMIT (4 * MIB)

typedef struct {
    View *view;
    ObjectId commit;
    GPtrArray *files; /* TreeFile, sorted by path; NULL until project_list */
} Project;

void project_clear(Project *project);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_clear)

bool project_list(Project *project, GError **error);
bool project_has(const Project *project, const char *path);
bool project_has_any(const Project *project, const char *folder, Strings names);

/* A file's text without its byte order mark, which the caller frees. NULL if it is absent or over
 * PROJECT_FILE_LIMIT. */
char *project_text(View *view, const TreeFile *file);
char *project_read(const Project *project, const char *folder, const char *name);

/* Where a line of a file in `from` is in `to`, or 0 if it is not there. */
unsigned project_follow_line(const Project *from, const Project *to, const char *path,
                             unsigned line);
