/* What pip, uv, Poetry, PDM and Pipenv have in common. */
#pragma once

#include "checks/setup/installers/installer.h"
#include "checks/setup/installers/python_needs.h"

/* Appends `prefix` and a shell word for each of the texts. */
void python_append_each(GString *command, const char *prefix, const GPtrArray *texts);

/* Whether pyproject.toml has any of these parts. */
bool python_declares(const Project *project, const char *dir, Strings parts);

/* Completes an install whose `command` and `lenient` fill `.venv` by means of `program`. */
void python_finish_plan(const InstallRequest *request, const char *program, Install *install);
