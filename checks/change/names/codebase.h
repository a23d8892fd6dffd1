/* The head's source files, each read at most once, and the change's edits to them. */
#pragma once

#include "checks/change/names/source.h"
#include "checks/check.h"
#include "checks/project/tree.h"
#include "gate/git/hunks.h"

/* A changed file in some Dialect. */
typedef struct {
    const ChangedFile *file;
    Blob *before;   /* empty if it is added */
    Hunks *hunks;   /* NULL if a version cannot be read */
    Source *after;  /* NULL if it is deleted or cannot be parsed, or until it is needed */
    Source *former; /* NULL until revision_former */
} Revision;

typedef struct {
    const CheckInput *input;
    GPtrArray *revisions; /* Revision */
    Project head;
    /* The rest is filled on first use. */
    GTree *revision_by_path, *former_folders, *sources, *searches, *by_stem, *manifests, *modules,
        *aliases;
    size_t bytes_parsed;
    GError *error; /* why some of the repository was not looked at */
} Codebase;

/* Parses, on all cores, those of these ChangedFile that can go wrong. Borrows the input. */
Codebase *codebase_open(const CheckInput *input, const GPtrArray *files);
void codebase_free(Codebase *codebase);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Codebase, codebase_free)

/* NULL if the head has no such file, or it cannot be parsed. */
Source *codebase_source(Codebase *codebase, const char *path);
/* False if the file surely lacks this text, which is told without parsing it. */
bool codebase_may_hold(Codebase *codebase, const TreeFile *file, const char *text);
/* NULL for a file that the change leaves alone. */
Revision *codebase_revision(const Codebase *codebase, const char *path);
/* Whether it moves the file or does more than add lines and edit imports. Only with `hunks`. */
bool revision_edits_old_code(const Revision *revision);
/* The file as it was, or NULL. */
Source *revision_former(Revision *revision);
/* Whether the change wrote any of these lines of the head. */
bool codebase_is_new(const Codebase *codebase, const char *path, unsigned first, unsigned last);

/* Every TreeFile of the head, sorted by path. */
const GPtrArray *codebase_files(Codebase *codebase);
const TreeFile *codebase_file(Codebase *codebase, const char *path);
/* The index in those of the first file whose path is not before `prefix`. */
size_t codebase_seek(Codebase *codebase, const char *prefix);
bool codebase_has_prefix(Codebase *codebase, const char *prefix);
bool codebase_has_folder(Codebase *codebase, const char *folder);
/* The TreeFile directly in a folder whose names end so. The caller frees the array. */
GPtrArray *codebase_folder(Codebase *codebase, const char *folder, const char *suffix);
/* Whether there is such a file. */
bool codebase_folder_has(Codebase *codebase, const char *folder, const char *suffix);
/* Whether the change edits, moves or deletes a source file that was directly in the folder. */
bool codebase_had_folder(const Codebase *codebase, const char *folder);
/* The paths of the files and folders whose names are `stem` up to the first dot, among them those
 * that the change deletes. May be NULL. */
const GPtrArray *codebase_named(Codebase *codebase, const char *stem);
/* Whether the change deletes the file, or moves it away. */
bool codebase_lost(Codebase *codebase, const char *path);
