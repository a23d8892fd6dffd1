/* Just enough DNS to learn which name a command asks for, and to say that there is none. */
#pragma once

#include "gate/base/blob.h"

/* The name in lower case, with `?` for each odd byte; NULL if this is no query. `*end` is where its
 * question ends. The caller frees the name. */
char *dns_read_question(const Blob *query, size_t *end);

/* Turns a query, up to the end of its question, into the answer "no such name". */
void dns_refuse(char *query);
