/* Settings that lie among programs, and may hold a registry's token. */
#pragma once

#include <glib.h>

/* Adds those within the `shown` paths to `hidden`. */
void tool_settings_find(const GPtrArray *shown, GPtrArray *hidden);
