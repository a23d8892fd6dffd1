/* Patterns for what a web application turns off or gives away in its set-up. */
#pragma once

#include "checks/risky/web/conditions.h"

/* NULL if the language has none. */
const Pattern *web_settings_of(const Language *language);

extern const Pattern web_settings_c_sharp[], web_settings_go[], web_settings_java[],
    web_settings_javascript[], web_settings_php[], web_settings_python[], web_settings_ruby[],
    web_settings_rust[];

extern const Hazard hazard_debug, hazard_cors, hazard_cookie, hazard_bare_cookie, hazard_csrf,
    hazard_signing_key, hazard_entities, hazard_no_escaping, hazard_trusted_markup;

#define IS_ON "(?im)^(true|1|on)$"
#define IS_OFF "(?i)^(false|off)$"
#define IS_ANY_ORIGIN "(^|\\s)\\.?\\*($|\\s)"

#define IN_PRODUCTION                                                                              \
    {                                                                                              \
        is_for_production                                                                          \
    }
#define WRITTEN_KEY(operand)                                                                       \
    &hazard_signing_key,                                                                           \
    {                                                                                              \
        {is_written_key, operand}, IN_PRODUCTION                                                   \
    }

/* A call that sets the header to `*` or to the request's own origin, beside one for credentials. */
#define CORS_HEADER(names)                                                                         \
    {                                                                                              \
        ON_CALL, names, &hazard_cors,                                                              \
            {{is_beside, NULL, "(?i)Allow-Origin\\W+(\\*|[^;\\n]*origin\\b)"},                     \
             {function_lacks, NULL,                                                                \
              "(?i)allowed|whitelist|includes|contains|in_array|\\.has\\(|indexOf"}},              \
            .only_with = "Allow-Credentials"                                                       \
    }

/* Entities that are turned on, where no request in the file lets the flow analysis say more. */
#define WITHOUT_REQUEST "(?s)\\A(?!.*(\\b[rR]eq(uest)?\\.|\\$_(GET|POST|REQUEST)|\\bparams\\[))"
