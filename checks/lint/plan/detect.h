/* Which linters the base has settings for, and where. */
#pragma once

#include "checks/check.h"
#include "checks/lint/linters/linter.h"

typedef struct {
    const char *dir; /* "" for the top, or with a last slash */
    const SettingsFile *row;
    char *file;       /* its path from `dir` */
    json_t *document; /* its text as a string, if it is not in a format that gate reads */
} FoundSettings;

/* Remembers what it has seen. It looks only in the folders that it is asked about. */
typedef struct Detector Detector;
Detector *detector_new(View *view, const ObjectId *base);
void detector_free(Detector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Detector, detector_free)

/* The first of `rows`, which may be NULL, that this very folder has; borrowed, or NULL. */
const FoundSettings *detector_look(Detector *detector, const SettingsFile *rows, const char *dir);
/* The same in the folder of `path` or the nearest one above it. */
const FoundSettings *detector_nearest(Detector *detector, const SettingsFile *rows,
                                      const char *path);
bool detector_has_folder(Detector *detector, const char *dir);
/* The files directly in a folder, as TreeFile; borrowed. */
const GPtrArray *detector_files(Detector *detector, const char *dir);
bool detector_has_ci(Detector *detector);
/* Whether a pattern, which is a constant, is found in the CI files or the tasks of the top folder.
 */
bool detector_tasks_have(Detector *detector, const char *pattern);

/* False if a folder or file could not be read, so that some answer may have been wrong. */
bool detector_finish(Detector *detector, GError **error);
