/* The tests that only the patterns for web applications put to a site. */
#pragma once

#include "checks/risky/conditions/conditions.h"

/* Variables and settings that hold a signing key, as the names of a pattern. */
#define SIGNING_KEYS                                                                               \
    "*.SECRET_KEY *.secret_key *.JWT_SECRET *.JWT_SECRET_KEY *.jwt_secret *.jwt_secret_key "       \
    "*.jwtSecret *.JwtSecret "                                                                     \
    "*.jwtKey *.JWT_KEY *.SESSION_SECRET *.session_secret *.sessionSecret *.COOKIE_SECRET "        \
    "*.cookie_secret "                                                                             \
    "*.SIGNING_KEY *.TOKEN_SECRET *.JWT_REFRESH_SECRET *.JWT_ACCESS_SECRET "                       \
    "*.REFRESH_TOKEN_SECRET "                                                                      \
    "*.secret_key_base"

/* The operand is a string in the source, or falls back to one. A variable of SIGNING_KEYS is judged
 * where it is set, and not where it is used. */
Test is_written_key;

/* These take no operand. */

/* No file, class or condition around the site says that it is for development or tests. */
Test is_for_production;
/* The call sets a cookie that is named like a credential, and `HttpOnly` or `Secure` is missing. */
Test sets_bare_cookie;
/* What follows the site is no webhook or token API, whose callers have no cookie to forge. */
Test relies_on_cookies;
