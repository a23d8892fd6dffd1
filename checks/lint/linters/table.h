/* What the rows of the linters have in common. */
#pragma once

#include "checks/lint/linters/linter.h"
#include "checks/lint/linters/rule.h"
#include "checks/project/managers/manager.h"

#define NAMED(tool) .name = tool, .rule = LINT_RULE(tool, tool)
#define PYTHON_FILES STRINGS("*.{py,pyi}")
#define SCRIPT_FILES "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}"
#define C_SOURCES "*.{c,cc,cpp,cxx}"
#define C_HEADERS "*.{h,hh,hpp,hxx}"

#define AUXILIARY(...)                                                                             \
    {                                                                                              \
        __VA_ARGS__, .role = SETTINGS_AUXILIARY                                                    \
    }
/* Among `dependencies` it would be a library of the product. */
#define NPM_DEPENDENCY(name)                                                                       \
    {                                                                                              \
        "package.json", STRINGS("devDependencies/" name)                                           \
    }
#define REQUIREMENT(name) name "(?:\\[\\w*+\\])?[ \\t]*+(?:[<>=~!;@#\"']|\\r?$)"
#define IN_PYPROJECT(name)                                                                         \
    "(?im)^(?![ \\t]*+(?:#|profile\\b))(?:.*?[\\[,]|)[ \\t]*+[\"']" REQUIREMENT(name) "|^" name    \
                                                                                      "[ \\t]*+="
#define PYTHON_DEPENDENCY(name)                                                                    \
    {"pyproject.toml", .passages = IN_PYPROJECT(name)},                                            \
        {"*requirements*.{txt,in}", .passages = "(?im)^" REQUIREMENT(name)},                       \
        {"requirements/*.{txt,in}", .passages = "(?im)^" REQUIREMENT(name)},                       \
    {                                                                                              \
        "Pipfile", STRINGS("dev-packages/" name)                                                   \
    }

/* Each ends with a row whose name is NULL. */
extern const Linter required_linters[], optional_linters[], formatters[];
