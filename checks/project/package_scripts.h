/* package.json and its scripts. */
#pragma once

#include "checks/project/tree.h"
#include "gate/base/formats/json.h"

/* Puts the programs of the project's packages on the path, as npm does for a script. */
#define NPM_PRELUDE                                                                                \
    "d=$PWD p=; while [ \"$d\" ]; do p=$p$d/node_modules/.bin: d=${d%/*}; done; PATH=$p$PATH\n"

/* The caller frees what these return. The first two give NULL for no file, or one that is not JSON.
 */
json_t *package_json_parse(const char *text);
json_t *package_json_read(const Project *project, const char *dir);

/* `line` with each `npm test` or `npm run NAME` replaced by what it runs. */
char *package_scripts_expand(const json_t *manifest, const char *line);
