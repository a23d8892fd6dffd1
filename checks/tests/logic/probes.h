/* Puts a dialect's templates into a file. */
#pragma once

#include "checks/tests/logic/source.h"

typedef struct {
    const LogicSource *source;
    Insertions *insertions;
    unsigned number; /* of the last probe */
} ProbeWriter;

/* Both give the new probe's number. `new` may be NULL. */
unsigned probes_wrap(ProbeWriter *writer, const char *template, size_t start, TSNode node,
                     const char *new, InsertionLayer layer);
unsigned probes_add(ProbeWriter *writer, const Statement *statement);

/* `code`, made fit to stand before a statement whose place is PLACE_BEFORE. The caller frees it. */
char *probes_indent(const LogicSource *source, const Statement *statement, const char *code);
