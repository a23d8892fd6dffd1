#include "checks/risky/web/settings.h"

const Hazard hazard_debug = {
    RISK_WEB_CONFIG, "turns on debug mode, which shows visitors the source and may run their code",
    "Take it from a setting that is off by default.", .is_option = true};
const Hazard hazard_cors = {RISK_WEB_CONFIG,
                            "opens CORS to any origin, with the user's credentials",
                            "List the origins that need credentials.", .is_option = true};
const Hazard hazard_cookie = {RISK_WEB_CONFIG, "lets scripts or plain HTTP read a cookie",
                              "Turn it on. If development needs it off, take it from a setting.",
                              .is_option = true};
const Hazard hazard_bare_cookie = {RISK_WEB_CONFIG,
                                   "sets a session's cookie without `HttpOnly` and `Secure`",
                                   "Set both, so that scripts and plain HTTP cannot read it."};
const Hazard hazard_csrf = {
    RISK_WEB_CONFIG, "turns off the CSRF check, so another site can post as the user",
    "Leave it on, and send the CSRF token with the request.", .is_option = true};
const Hazard hazard_signing_key = {
    RISK_WEAK_SECRET, "has a signing key, or a fallback for one, that is written in the source",
    "Read the key from the environment, and refuse to start without it.", .is_option = true};
const Hazard hazard_entities = {RISK_XML,
                                "lets an XML document read files and URLs through its entities",
                                "Leave entities and DTDs off.", .is_option = true};

const Hazard hazard_no_escaping = {RISK_HTML, "does not escape the values in its templates",
                                   "Pass `autoescape=True`, or `select_autoescape()`.",
                                   .is_option = true};

const Hazard hazard_trusted_markup = {
    RISK_HTML, "marks as safe a piece of markup that a value was pasted into",
    "Escape the value first, or build the markup with a template."};

const Pattern *web_settings_of(const Language *language)
{
    static const struct {
        const char *language;
        const Pattern *patterns;
    } tables[] = {
        {"Python", web_settings_python},
        {"JavaScript", web_settings_javascript},
        {"TypeScript", web_settings_javascript},
        {"TSX", web_settings_javascript},
        {"Go", web_settings_go},
        {"Java", web_settings_java},
        {"PHP", web_settings_php},
        {"Ruby", web_settings_ruby},
        {"C#", web_settings_c_sharp},
        {"Rust", web_settings_rust},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (text_equal(tables[i].language, language->name))
            return tables[i].patterns;
    }
    return NULL;
}
