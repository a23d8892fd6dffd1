/* The forge token, as the environment holds it. */
#pragma once

#include "gate/base/list.h"

#define TOKEN_VARIABLES STRINGS("GATE_TOKEN", "GITHUB_TOKEN")

/* Whether the value of one of those variables is part of `text`. */
bool token_is_in(const char *text);
