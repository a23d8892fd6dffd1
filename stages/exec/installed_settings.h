/* Installed packages come without the settings among them, which may hold a registry's password. */
#pragma once

#include "gate/base/error.h"
#include "gate/sandbox/plan/volume.h"

/* Covers them in the `installed` paths of the workspace, as far as it is stacked. One that is
 * itself among those paths stays. */
bool installed_settings_cover(Volume *workspace, const GPtrArray *installed, GError **error);
