/* Finds the verbatim copies of source files that `setup` made, as `pip install .` does. */
#pragma once

#include "gate/base/blob.h"

/* Appends shell commands, to run at the top of a tree, that bring the copies up to date with it.
 * `layers` are those of SetupLayers, and `originals` the Blob that `setup` saw. */
void made_copies_write_refresh(GString *script, GTree *layers, const char *workspace,
                               const GPtrArray *originals);
