#include "checks/risky/web/settings.h"

#define HAS_CREDENTIALS "AllowCredentials\\s*[:=]\\s*true"

const Pattern web_settings_go[] = {
    {ON_SETTING,
     "*.AllowOrigins *.AllowedOrigins",
     &hazard_cors,
     {{reads_as, "0", IS_ANY_ORIGIN}, IN_PRODUCTION},
     .only_with = HAS_CREDENTIALS},
    {ON_SETTING,
     "*.AllowAllOrigins",
     &hazard_cors,
     {{reads_as, "0", IS_ON}, IN_PRODUCTION},
     .only_with = HAS_CREDENTIALS},
    {ON_SETTING,
     "*.AllowOriginFunc",
     &hazard_cors,
     {{returns_true, "0"}, IN_PRODUCTION},
     .only_with = HAS_CREDENTIALS},
    CORS_HEADER("*.Set *.Add *.Header"),

    {ON_SETTING,
     "*.HttpOnly *.Secure",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, {function_lacks, NULL, "(?i)[cx]srf"}, IN_PRODUCTION},
     .only_with = "http\\.Cookie|sessions\\.Options"},
    {ON_CALL,
     "*.SetCookie",
     &hazard_bare_cookie,
     {{sets_bare_cookie}, {lacks_argument, NULL, "(?i)^[\\w.]*(secure|prod|https)\\w*$"}}},

    {ON_CALL, "html.template.HTML", &hazard_trusted_markup, {{is_built, "0"}}},

    {ON_CALL,
     "*.AddInsecureBypassPattern",
     &hazard_csrf,
     {{reads_as, "0", "^/\\*?$"}, IN_PRODUCTION}},

    {ON_SETTING, SIGNING_KEYS, WRITTEN_KEY("0")},
    {ON_CALL, "*.SignedString *.NewCookieStore *.cookie.NewStore *.csrf.Protect", WRITTEN_KEY("0")},
    {ON_CALL, "crypto.hmac.New", WRITTEN_KEY("1")},
    {0},
};
