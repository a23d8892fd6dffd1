/* The type of a parameter that declares none, as text for declared_samples. The caller frees it. */
#pragma once

#include "checks/tests/behavior/plan/modules.h"

/* Some names say as much as a type. NULL for the others. */
char *implied_by_name(const Module *module, const DriverLanguage *language, const char *name);
/* Those that a function's `body` asks about. It may take others too. */
char *implied_by_checks(const char *body, const char *name);
