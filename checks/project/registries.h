/* The registries that a project's settings name. */
#pragma once

#include "checks/project/managers/manager.h"
#include "checks/project/tree.h"

/* Appends a NamedRegistry for each URL that the files in `folder` give. `rows` may be NULL. */
void project_add_registries(const Project *project, const char *folder, const RegistrySetting *rows,
                            GPtrArray *registries);
