#include "checks/risky/web/settings.h"

const Pattern web_settings_rust[] = {
    {ON_CALL, "*.CorsLayer.very_permissive *.Cors.permissive", &hazard_cors, {IN_PRODUCTION}},
    {ON_CALL,
     "*.http_only *.cookie_secure *.cookie_http_only *.secure",
     &hazard_cookie,
     {{reads_as, "0", IS_OFF}, IN_PRODUCTION},
     .only_with = "Cookie|Session"},
    {ON_CALL,
     "*.EncodingKey.from_secret *.DecodingKey.from_secret",
     &hazard_signing_key,
     {{is_written_key, "0"}, IN_PRODUCTION}},
    {0},
};
