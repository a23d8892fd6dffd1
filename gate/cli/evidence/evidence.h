/* The --out folder. */
#pragma once

#include "gate/render/markdown.h"
#include "stages/engine/run.h"

/* A folder that was read back, with every file checked against its manifest. */
typedef struct {
    Report *report;
    GTree *files; /* path to GBytes, all but the manifest */
} Evidence;

/* Refuses a damaged, tampered or newer folder with the cause. */
Evidence *evidence_read(const char *folder, GError **error);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* Fails early if `folder` could not be written, or holds anything but earlier evidence. */
bool evidence_check_target(const char *folder, GError **error);

/* Writes the report in each format, `files` (path to GBytes, already scrubbed) and the manifest.
 * The folder appears whole or not at all. */
bool evidence_write(const char *folder, const Report *report, GTree *files,
                    const MarkdownOptions *markdown, GError **error);
