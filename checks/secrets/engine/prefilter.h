/* Finds the anchors of every row of the table in one pass. */
#pragma once

#include "checks/secrets/formats/format.h"

/* Told that bytes `start` to `end` are an anchor of `format`. */
typedef void (*AnchorHandler)(void *data, const SecretFormat *format, size_t start, size_t end);

/* Each anchor's occurrences come in the order of the text. */
void prefilter_run(const Blob *text, AnchorHandler handler, void *data);
