#include "checks/risky/web/settings.h"

#define WITH_CREDENTIALS                                                                           \
    {                                                                                              \
        is_within, NULL, "\\bcredentials\\s*:\\s*true"                                             \
    }

const Pattern web_settings_javascript[] = {
    {ON_CALL, "errorhandler", &hazard_debug, {IN_PRODUCTION}},

    {ON_SETTING,
     "*.origin",
     &hazard_cors,
     {{reads_as, "0", "^true$|" IS_ANY_ORIGIN}, WITH_CREDENTIALS, IN_PRODUCTION},
     .only_with = "\\bcredentials\\s*:\\s*true"},
    {ON_SETTING,
     "*.origin",
     &hazard_cors,
     {{is_beside, NULL,
       "\\borigin:[^{;]*(=>\\s*\\{?|\\{)\\s*(return )?(\\w+\\(null, (true|origin)\\)|origin\\s*$)"},
      WITH_CREDENTIALS,
      IN_PRODUCTION},
     .only_with = "\\bcredentials\\s*:\\s*true"},
    CORS_HEADER("*.setHeader *.header *.set"),

    {ON_SETTING,
     "*.httpOnly",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, {function_lacks, NULL, "(?i)[cx]srf"}, IN_PRODUCTION},
     .only_with = "(?i)sess|token|auth|jwt"},
    {ON_SETTING,
     "*.secure",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF},
      {is_within, NULL, "httpOnly|sameSite|maxAge|^\\{\\s*secure: false,?\\s*\\}"},
      IN_PRODUCTION},
     .only_with = "(?is)\\A(?=.*cookie)(?=.*(sess|token|auth|jwt))"},
    {ON_CALL,
     "*.cookie *.setCookie",
     &hazard_bare_cookie,
     {{sets_bare_cookie}, {is_beside, NULL, "\\b(res|response|reply)\\b"}},
     .only_with = "\\.(cookie|setCookie)\\("},

    {ON_SETTING,
     "*.checkOrigin *.csrfPrevention",
     &hazard_csrf,
     {{reads_as, "0", IS_OFF}, IN_PRODUCTION}},

    {ON_SETTING, SIGNING_KEYS " *.secretOrKey", WRITTEN_KEY("0")},
    {ON_CALL,
     "jsonwebtoken.sign jsonwebtoken.verify jwt.sign jwt.verify jose.jwtVerify crypto.createHmac",
     WRITTEN_KEY("1")},
    {ON_CALL,
     "express-session cookie-session koa-session express-jwt express-jwt.expressjwt "
     "*.JwtModule.register "
     "*.NextAuth",
     WRITTEN_KEY("secret keys")},
    {ON_CALL, "cookie-parser", WRITTEN_KEY("0")},
    {ON_CALL,
     "*.sign",
     &hazard_signing_key,
     {{is_written_key, "0"}, {is_beside, NULL, "SignJWT"}, IN_PRODUCTION},
     .only_with = "SignJWT"},

    {ON_SETTING,
     "*.noent",
     &hazard_entities,
     {{reads_as, "0", IS_ON}},
     .only_with = WITHOUT_REQUEST},
    {0},
};
