#include "checks/risky/web/settings.h"

#define HAS_SESSIONS "(?s)\\A(?!.*(STATELESS|oauth2ResourceServer))"

const Pattern web_settings_java[] = {
    {ON_CALL,
     "*.allowedOrigins *.allowedOriginPatterns *.addAllowedOrigin *.addAllowedOriginPattern "
     "*.setAllowedOrigins *.setAllowedOriginPatterns",
     &hazard_cors,
     {{reads_as, "0", IS_ANY_ORIGIN},
      {function_has, NULL, "llowCredentials\\(true"},
      IN_PRODUCTION}},
    {ON_REFERENCE,
     "*.CrossOrigin",
     &hazard_cors,
     {{0}, {is_within, NULL, "(?s)\\A(?=.*\"\\*\").*allowCredentials\\s*=\\s*\"true"}},
     .only_with = "allowCredentials"},
    CORS_HEADER("*.setHeader *.addHeader"),

    {ON_CALL,
     "*.setSecure *.setHttpOnly",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, IN_PRODUCTION},
     .only_with = "Cookie"},
    {ON_CALL, "*.Cookie", &hazard_bare_cookie, {{sets_bare_cookie}}, .only_with = "addCookie"},

    {ON_CALL, "*.csrf().disable", &hazard_csrf, {IN_PRODUCTION}, .only_with = HAS_SESSIONS},
    {ON_CALL,
     "*.csrf",
     &hazard_csrf,
     {{0}, {has_argument, NULL, "(::|\\.)disable\\b"}, IN_PRODUCTION},
     .only_with = HAS_SESSIONS},

    {ON_SETTING, SIGNING_KEYS, WRITTEN_KEY("0")},
    {ON_CALL,
     "*.hmacShaKeyFor *.setSigningKey *.Algorithm.HMAC256 *.Algorithm.HMAC384 *.Algorithm.HMAC512 "
     "*.SecretKeySpec",
     WRITTEN_KEY("0")},
    {ON_CALL, "*.signWith", WRITTEN_KEY("1")},

    {ON_CALL,
     "*.setFeature *.setProperty",
     &hazard_entities,
     {{reads_as, "0", "external-(general|parameter)-entities|(?i:supporting_?external)"},
      {reads_as, "1", IS_ON}},
     .only_with = "(?i)external.{0,12}entities"},
    {ON_CALL,
     "*.setFeature",
     &hazard_entities,
     {{reads_as, "0", "disallow-doctype-decl"}, {reads_as, "1", IS_OFF}},
     .only_with = "disallow-doctype-decl"},
    {0},
};
