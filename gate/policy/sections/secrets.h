#pragma once

#include "gate/core/vocabulary.h"
#include "gate/policy/sections/schema.h"

/* Raises `secret/<name>`. */
typedef struct {
    const char *name;
    const char *pattern;
    Severity severity;
} SecretPattern;

typedef struct {
    GPtrArray *patterns; /* SecretPattern */
} SecretSettings;

extern const Section secrets_section;
