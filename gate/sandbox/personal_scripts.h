/* People keep scripts of their own on the PATH, and write passwords into them. Of such a folder a
 * command gets compiled programs, installers' launchers, and the scripts that it calls by name. */
#pragma once

#include "gate/base/list.h"

/* Whether it is a folder such as ~/bin, and no part of an installation. */
bool personal_scripts_lie_in(const char *folder);

/* The names that `argv` runs, itself or as a shell's script, as a set. The caller frees it. */
GTree *personal_scripts_called_by(Strings argv);

/* For an entry of such a folder. */
bool personal_scripts_may_show(const char *path, GTree *called);
