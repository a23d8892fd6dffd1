/* What a Python project says that its code, its tests and its linters need. */
#pragma once

#include "checks/setup/installers/installer.h"

/* Each is a GPtrArray that owns its strings. */
typedef struct {
    GPtrArray *files;           /* of requirements, from the project's folder */
    GPtrArray *extras, *groups; /* names */
    GPtrArray *of_project;      /* requirements that come with the project and those extras */
    GPtrArray *others;          /* those of the groups, and of tox's and Hatch's environments */
} PythonNeeds;

typedef enum {
    PYTHON_FOR_TESTS = 1,
    PYTHON_FOR_DEVELOPMENT = 2,
    PYTHON_FOR_LINTERS = 4,
} PythonPurpose;

/* The project's own requirements, and what it lists for the `purposes`. */
PythonNeeds python_needs_read(const InstallRequest *request, PythonPurpose purposes);
void python_needs_clear(PythonNeeds *needs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PythonNeeds, python_needs_clear)

/* What the request calls for. Without a list for tests, that for development stands in. */
PythonPurpose python_purposes(const InstallRequest *request);
