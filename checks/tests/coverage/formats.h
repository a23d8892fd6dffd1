/* Line coverage from LCOV, Cobertura, JaCoCo and Go profiles. */
#pragma once

#include "gate/base/formats/json.h"

/* The start of a file's name if the report does not say which source folder it is in. */
#define COVERAGE_ANY_FOLDER "**"

/* Told that the lines `first` to `last` of a file, as the report names it, ran or did not. A line
 * may be told of several times. */
typedef void CoverageVisitor(void *data, const char *file, unsigned first, unsigned last, bool ran);

/* Fails if the report is in none of the formats, or is damaged. */
bool coverage_read(const Blob *report, CoverageVisitor *visit, void *data, GError **error);

/* Says which lines never ran: "Changed lines 3-5, 9 never ran". `lines` is an ascending JSON array
 * of numbers. The caller frees it. */
char *coverage_describe(const json_t *lines);
