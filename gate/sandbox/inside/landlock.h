#pragma once

#include "gate/sandbox/inside/state/inside.h"

/* Confines this process to the volumes and what the plan shows. */
bool landlock_confine(const Inside *inside, GError **error);
