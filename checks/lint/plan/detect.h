/* Which linters the base has settings for, and where. */
#pragma once

#include "checks/check.h"
#include "checks/lint/linters/linter.h"

typedef struct {
    const char *dir; /* "" for the top, or with a last slash */
    const SettingsFile *row;
    char *file;       /* its path from `dir` */
    json_t *document; /* NULL if it is not in a format that gate reads */
} FoundSettings;

/* Remembers what it has seen. It looks only in the folders that it is asked about. */
typedef struct Detector Detector;
Detector *detector_new(View *view, const ObjectId *base);
void detector_free(Detector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Detector, detector_free)

/* The settings in this very folder, borrowed, or NULL. */
const FoundSettings *detector_look(Detector *detector, const Linter *linter, const char *dir);
/* The settings in the folder of `path` or the nearest one above it, borrowed, or NULL. */
const FoundSettings *detector_nearest(Detector *detector, const Linter *linter, const char *path);
/* Whether the base has files directly in this folder. */
bool detector_has_folder(Detector *detector, const char *dir);

/* False if a folder or file could not be read, so that some answer may have been wrong. */
bool detector_finish(Detector *detector, GError **error);
