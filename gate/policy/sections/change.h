#pragma once

#include "gate/policy/sections/schema.h"

typedef struct {
    Strings review, ignore;
} PathSettings;

/* Where `change/large` starts. */
typedef struct {
    guint64 lines, files;
} ChangeSettings;

extern const Section paths_section, change_section;
