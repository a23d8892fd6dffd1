/* manifest.json: an in-toto statement whose subjects are the files of an evidence folder. */
#pragma once

#include "gate/core/report.h"

#define MANIFEST_NAME "manifest.json"

/* `files` maps paths to GBytes. The caller frees the text. */
char *manifest_render(const Report *report, GTree *files);

/* The files that the folder's manifest lists, as a map from path to SHA-256. It fails if the folder
 * holds any other file, a signature of the manifest aside. */
GTree *manifest_read(const char *folder, GError **error);
