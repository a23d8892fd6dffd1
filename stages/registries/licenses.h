/* The licence in a registry's metadata, as an SPDX expression or a name. Each function gives NULL
 * if there is none, and the caller frees the rest. */
#pragma once

#include "gate/base/formats/json.h"

/* A text, an object with a `type`, or a list of those to choose from. */
char *license_from_json(const json_t *value);
/* The `info` of PyPI's JSON API. */
char *license_from_pypi(const json_t *info);
/* The METADATA of a Python distribution. */
char *license_from_metadata(const char *text);
char *license_from_pom(const char *text);
char *license_from_nuspec(const char *text);
