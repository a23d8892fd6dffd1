/* INI, as Python's configparser reads it. Keys are in lower case; an indented line continues a
 * value. */
#pragma once

#include "gate/base/formats/json.h"

typedef struct {
    const char *section;
    const char *key; /* NULL on the line that starts the section */
    char *value;     /* what this line has of it */
    bool continues;
    unsigned line;
} IniLine;

/* Visits each line of a decoded text that says something. False if any other was malformed. */
bool ini_read(const Blob *text, void (*visit)(const IniLine *line, void *data), void *data);

/* An object of sections that map keys to texts, which the caller owns. NULL if the file is
 * malformed or repeats a section or key. */
json_t *ini_parse(const Blob *blob);
