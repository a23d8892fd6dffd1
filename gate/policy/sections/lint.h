#pragma once

#include "gate/core/sandbox_settings.h"
#include "gate/policy/sections/schema.h"

typedef enum { LINT_FORMAT_AUTO, LINT_FORMAT_SARIF, LINT_FORMAT_GNU, LINT_FORMAT_EXIT } LintFormat;

typedef struct {
    const char *name; /* NULL: taken from the command */
    const char *run;
    LintFormat format;
    Strings files;
    const char *dir;
    bool optional;
    guint64 timeout_ms; /* 0: the sandbox's */
    SandboxSettings sandbox;
} LintCommand;

extern const Section lint_section;
