#include "checks/risky/web/settings.h"

const Hazard hazard_debug = {
    RISK_WEB_CONFIG, "turns on debug mode, which shows visitors the source and may run their code",
    "Take it from a setting that is off by default."};

const Pattern *web_settings_of(const Language *language)
{
    return text_equal(language->name, "Python") ? web_settings_python : NULL;
}
