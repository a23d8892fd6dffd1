/* The formats that test results arrive in. A reader keeps what came before any damage, and says
 * through test_results_cut_short what the damage was. */
#pragma once

#include "checks/tests/reports/test_results.h"

typedef struct {
    const char *folder; /* where the command ran, as it saw that; absolute units lose it */
    const char *module; /* Go's module path, or NULL */
    Strings files;      /* the suite's test files, for reports that name only classes */
    bool crashed;       /* the command failed, and not because gate stopped it */
} ReportContext;

typedef void ReportReader(const Blob *report, const ReportContext *context, TestResults *results);

/* The JSON lines that gate's own reporters write. */
ReportReader report_read_events;
ReportReader report_read_junit;
ReportReader report_read_tap;
/* jest's JSON, which vitest writes too. Until jest ends, the file holds events instead. */
ReportReader report_read_jest;
/* The TAP of node-tap, which has a subtest for each file. A test is a subtest in that, and the
 * assertions outside any are one more. */
ReportReader report_read_node_tap;
#define TAP_NAME_SEPARATOR " > "
#define TAP_TOP_LEVEL "top-level assertions"
/* What Bats gives a formatter. */
ReportReader report_read_bats;
/* Meson's `testlog.json`. */
ReportReader report_read_meson;
/* `go test -json`. */
ReportReader report_read_go;
/* What `cargo test` prints. */
ReportReader report_read_libtest;
/* What these printed, for a run that never came to write its report. */
ReportReader report_read_ctest_log, report_read_vitest_log;

/* `path` from the folder that the command ran in. Borrowed from `path`. */
const char *report_relative_path(const ReportContext *context, const char *path);

/* JSON as runners write it, which may hold a NUL or half a surrogate pair. NULL if it is not. */
json_t *report_parse_json(const char *bytes, size_t size);

/* Records that a test began and never ended. If the command crashed, that is the test's failure. */
void report_add_unfinished(TestResults *results, const ReportContext *context, const char *unit,
                           const char *name, const char *text);

/* The test that a line of CTest's says it starts, or NULL. The caller frees it. */
char *report_ctest_start(const char *line);
