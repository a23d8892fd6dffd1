#pragma once

#include "checks/risky/scan.h"

/* Scans a script that stands in a Dockerfile or a workflow, from `first_line` of that file. */
bool shell_scan_embedded(Scan *scan, const char *script, unsigned first_line, GError **error);
