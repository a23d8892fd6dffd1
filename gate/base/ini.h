#pragma once

#include "gate/base/json.h"

/* Reads INI as Python's configparser does, into an object of sections that map keys to texts. An
 * indented line continues a value. NULL if it is malformed. The caller owns it. */
json_t *ini_parse(const Blob *blob);
