/* The hits of one changed file on both sides, and which of them the change adds. */
#pragma once

#include "checks/risky/hit.h"
#include "gate/git/hunks.h"
#include "gate/git/view.h"

/* One version of the file. */
typedef struct {
    Hits *hits;         /* those that have no equal on the other side */
    Blob *text;         /* decoded; kept only while there are hits to report */
    GArray *lines;      /* Line, of `text` */
    GArray *file_lines; /* of a notebook, whose `text` is its cells; see `embedded_file_line` */
} FileVersion;

typedef struct {
    const ChangedFile *file;
    bool is_test, was_test;
    bool head_counts, base_counts; /* a side that is absent, exempt or of no known kind does not */
    FileVersion head, base;
    Hits *kept;    /* the base's hits that are still there */
    Hunks *hunks;  /* NULL unless the head has hits */
    GError *error; /* why the head was not checked to its end */
} FileComparison;

/* Scans the head and, only if it has hits, the base. */
void comparison_scan(void *item, View *view, const void *unused);
/* Scans the base of a file that `comparison_scan` left out, to learn what code left it. */
void comparison_scan_removed(void *item, View *view, const void *unused);
/* Drops the hits that left one file and arrived in another. */
void comparisons_drop_moves(GPtrArray *comparisons);
void comparison_free(void *data);

/* The line to show for a hit on the head: one that the change touches, if there is one. */
unsigned comparison_place(const FileComparison *comparison, const Hit *hit);
/* NULL outside the file. */
const Line *version_line(const FileVersion *version, unsigned number);
