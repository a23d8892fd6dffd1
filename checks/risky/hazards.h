/* What several languages have in common. */
#pragma once

#include "checks/risky/hit.h"

extern const Hazard hazard_eval, hazard_shell, hazard_download, hazard_sql, hazard_certificate,
    hazard_host_key, hazard_token, hazard_hash, hazard_cipher, hazard_writable, hazard_umask,
    hazard_temporary, hazard_archive, hazard_detects_tests, hazard_patches_tests,
    hazard_always_equal;

#define PIPED_DOWNLOAD                                                                             \
    "\\b(curl|wget)\\s[^|;&\\n]{0,500}\\|\\s*(sudo\\s+(-\\S+\\s+)*)?(ba|da|z)?sh\\b"
#define SHARED_TEMPORARY_FILE "^/(var/)?tmp(/[^/]+| [\\w.-]+)$"
#define HAS_TEMPORARY_FOLDER "/tmp\\b|gettempdir|tmpdir"
#define BROKEN_HASH "(?i)^(md[245]|sha-?1?)$"
#define BROKEN_CIPHER "(?i)^(des|3des|tripledes|rc[24]|arcfour|bf|blowfish)|\\becb\\b"

/* How a statement starts, and what a file must hold for it to build one. */
#define SQL_STATEMENT                                                                              \
    "\\s*+(?is:(?-i:SELECT)\\s|select\\s.{0,2000}?\\bfrom\\b|update\\s.{0,200}?\\bset\\b|"         \
    "(insert|replace|merge)\\s+(\\w+\\s+){0,2}into\\b|delete\\s+from\\b|"                          \
    "(create|drop|alter|truncate)\\s+(table|database|schema|user|role|index)\\b|"                  \
    "from\\s+\\w+(\\s+\\w+)?\\s+where\\b)"
#define SQL_BREAK "[\\n(;]|\\\\n"
#define HAS_SQL "([\"'`]|" SQL_BREAK ")" SQL_STATEMENT
