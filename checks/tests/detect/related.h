/* The test files that are about a file: those that are named after it, and those that name it. */
#pragma once

#include "checks/project/tree.h"

/* Maps each of `paths` to a GPtrArray with the paths of its tests, which `project` owns. */
GTree *related_tests_find(const Project *project, const GPtrArray *paths);
