/* From the places that tools name to offsets in a stored file. */
#pragma once

#include "checks/lint/formats/diagnostic.h"

typedef struct Positions Positions;

/* With `sees_crlf` the tool read a checkout that has CRLF for each LF. NULL if tools would disagree
 * on the places: the file is not UTF-8, or has a CR that ends no line. */
Positions *positions_new(const Blob *file, bool sees_crlf);
void positions_free(Positions *positions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Positions, positions_free)

/* False if the file has no such place. */
bool positions_find(const Positions *positions, TextUnit unit, TextPosition position,
                    size_t *offset);
