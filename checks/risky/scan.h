/* Runs the scanners on one version of one file. */
#pragma once

#include "checks/project/embedded.h"
#include "checks/risky/hit.h"
#include "checks/syntax/parser.h"

#define SCAN_READ_LIMIT (32 * MIB)
enum { SCAN_HIT_LIMIT = 5000 };

typedef struct {
    const Blob *file; /* decoded; its path chooses the language */
    Hits *hits;
    Deadline deadline;
    Syntax *syntax;        /* see `scan_syntax` */
    GPtrArray *candidates; /* the patterns whose words it holds, once `scanner_code` has run */
} Scan;

typedef struct {
    bool (*wants)(const char *path);
    /* On false, the hits so far stand and the rest of the file is unchecked. */
    bool (*scan)(Scan *scan, GError **error);
} Scanner;

extern const Scanner scanner_unicode, scanner_code, scanner_flow, scanner_routes, scanner_handlers,
    scanner_shell, scanner_dockerfile, scanner_workflow, scanner_containers, scanner_cloud,
    scanner_tls_versions;

/* Whether any scanner reads a file of this name. */
bool scan_wants(const char *path);
/* Whether the same text gives the same hits under both names. */
bool scan_reads_alike(const char *path, const char *other);
/* Appends the hits in a file, as it was saved, in the order of their lines. */
bool scan_file(const Blob *file, Hits *hits, GError **error);
/* The same for the code inside a file. The lines are those of `embedded->text`. */
bool scan_embedded(const Embedded *embedded, Hits *hits, GError **error);

/* The file's tree, parsed once for all scanners. Borrowed. The file must have a language. */
Syntax *scan_syntax(Scan *scan, GError **error);
/* The same, with its variables read. */
Syntax *scan_variables(Scan *scan, GError **error);

/* Refuses with GATE_ERROR_LIMIT once there are too many hits, or the deadline has passed. */
bool scan_may_continue(const Scan *scan, GError **error);
