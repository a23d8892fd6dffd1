/* Runs the scanners on one version of one file. */
#pragma once

#include "checks/risky/hit.h"

#define SCAN_READ_LIMIT (32 * MIB)
#define SCAN_PARSE_LIMIT (2 * MIB)
enum { SCAN_SECONDS_LIMIT = 5, SCAN_HIT_LIMIT = 5000 };

typedef struct {
    const Blob *file; /* decoded; its path chooses the language */
    Hits *hits;
    gint64 deadline; /* in this thread's processor time, so that a busy machine changes nothing */
} Scan;

typedef struct {
    bool (*wants)(const char *path);
    /* On false, the hits so far stand and the rest of the file is unchecked. */
    bool (*scan)(Scan *scan, GError **error);
} Scanner;

extern const Scanner scanner_unicode, scanner_code, scanner_shell, scanner_dockerfile,
    scanner_workflow, scanner_containers, scanner_cloud;

/* Whether any scanner reads a file of this name. */
bool scan_wants(const char *path);
/* Whether the same text gives the same hits under both names. */
bool scan_reads_alike(const char *path, const char *other);
/* Appends the hits in a file, as it was saved, in the order of their lines. */
bool scan_file(const Blob *file, Hits *hits, GError **error);

/* For scanners. Each refuses with GATE_ERROR_LIMIT. */
bool scan_may_parse(const Scan *scan, GError **error);
bool scan_may_continue(const Scan *scan, GError **error);
