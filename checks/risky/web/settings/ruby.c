#include "checks/risky/web/settings.h"

const Pattern web_settings_ruby[] = {
    {ON_SETTING,
     "*.consider_all_requests_local",
     &hazard_debug,
     {{reads_as, "0", IS_ON}, IN_PRODUCTION}},
    {ON_CALL,
     "origins",
     &hazard_cors,
     {{has_argument, NULL, "^[\"']\\*[\"']$|^/\\.\\*/$"}, IN_PRODUCTION},
     .only_with = "credentials: true"},
    {ON_SETTING,
     "*.secure *.httponly",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, IN_PRODUCTION},
     .only_with = "session_store|cookies|set_cookie"},

    {ON_CALL,
     "skip_before_action",
     &hazard_csrf,
     {{reads_as, "0", "verify_authenticity_token"}, {relies_on_cookies}},
     .only_with = "verify_authenticity_token"},
    {ON_CALL, "skip_forgery_protection", &hazard_csrf, {{0}, {relies_on_cookies}}},
    {ON_REFERENCE, "skip_forgery_protection", &hazard_csrf, {{0}, {relies_on_cookies}}},
    {ON_SETTING,
     "*.allow_forgery_protection",
     &hazard_csrf,
     {{reads_as, "0", IS_OFF}, IN_PRODUCTION}},

    {ON_SETTING, SIGNING_KEYS " *.secret_token", WRITTEN_KEY("0")},
    {ON_CALL, "JWT.encode JWT.decode OpenSSL.HMAC.hexdigest", WRITTEN_KEY("1")},
    {0},
};
