#include "checks/risky/web/settings.h"

const Pattern web_settings_c_sharp[] = {
    {ON_CALL, "*.UseDeveloperExceptionPage", &hazard_debug, {IN_PRODUCTION}},

    {ON_CALL,
     "*.SetIsOriginAllowed",
     &hazard_cors,
     {{has_argument, NULL, "=>\\s*true$"}, IN_PRODUCTION},
     .only_with = "AllowCredentials"},
    {ON_CALL,
     "*.AllowAnyOrigin",
     &hazard_cors,
     {{is_beside, NULL, "AllowCredentials"}, IN_PRODUCTION}},

    {ON_SETTING,
     "*.HttpOnly *.Secure",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, {function_lacks, NULL, "(?i)[cx]srf|antiforgery"}, IN_PRODUCTION},
     .only_with = "Cookie"},
    {ON_CALL, "*.Cookies.Append", &hazard_bare_cookie, {{sets_bare_cookie}}},

    {ON_REFERENCE,
     "*.IgnoreAntiforgeryToken",
     &hazard_csrf,
     {{0}, {relies_on_cookies}},
     .only_with = "(?s)\\A(?!.*class Error)"},

    {ON_SETTING, SIGNING_KEYS, WRITTEN_KEY("0")},
    {ON_CALL, "*.SymmetricSecurityKey *.HMACSHA256", WRITTEN_KEY("0")},

    {ON_SETTING,
     "*.DtdProcessing",
     &hazard_entities,
     {{reads_as, "0", "DtdProcessing\\.Parse$"}},
     .only_with = WITHOUT_REQUEST ".*XmlUrlResolver"},
    {0},
};
