/* package.json and its scripts. */
#pragma once

#include "checks/project/tree.h"
#include "gate/base/formats/json.h"

/* Puts the programs of the project's packages on the path, as npm does for a script. Under Yarn's
 * Plug'n'Play they are in archives, and Yarn writes a starter for each, which lasts for one
 * command.
 */
#define NPM_PRELUDE                                                                                \
    "d=$PWD p= y=; while [ \"$d\" ]; do [ -f \"$d/.pnp.cjs\" ] && y=1; "                           \
    "p=$p$d/node_modules/.bin: d=${d%/*}; done; PATH=$p$PATH\n"                                    \
    "if [ \"$y\" ] && y=$(mktemp -d) && p=$(yarn exec sh -c "                                      \
    "'cp \"$BERRY_BIN_FOLDER\"/* \"$0\" && printenv NODE_OPTIONS' \"$y\"); then "                  \
    "printf '#!/bin/sh\\nexec \"$@\"\\n' >\"$y/npx\"; chmod +x \"$y/npx\"; "                       \
    "export NODE_OPTIONS=\"$p\" PATH=\"$y:$PATH\"; fi\n"

/* The caller frees what these return. The first two give NULL for no file, or one that is not JSON.
 */
json_t *package_json_parse(const char *text);
json_t *package_json_read(const Project *project, const char *dir);

/* `line` with each `npm test` or `npm run NAME` replaced by what it runs. */
char *package_scripts_expand(const json_t *manifest, const char *line);
/* The same without the linters of those scripts and their hooks, as in `xo && ava`. It adds each of
 * those commands to `linters`, an array that owns its strings. "true" is left if there is no more.
 */
char *package_scripts_split(const json_t *manifest, const char *line, GPtrArray *linters);

/* Whether the packages of the project in `dir` are in Yarn's archives, and not in node_modules. */
bool package_is_plug_and_play(const Project *project, const char *dir);
