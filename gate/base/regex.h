/* PCRE2 for ordinary jobs. Subjects are bytes, so text that is not UTF-8 still matches. */
#pragma once

#include "gate/base/error.h"

/* Compiles a pattern of ours once and keeps it in `*slot`, which is static. Thread-safe. */
const GRegex *regex_once(GRegex **slot, const char *pattern);

/* `g_regex_match(REGEX("^a+"), ...)`: each use has its own slot. */
#define REGEX(pattern)                                                                             \
    ({                                                                                             \
        static GRegex *slot_;                                                                      \
        regex_once(&slot_, pattern);                                                               \
    })
