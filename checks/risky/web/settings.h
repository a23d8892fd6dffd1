/* Patterns for what a web application turns off or gives away in its set-up. */
#pragma once

#include "checks/risky/conditions/conditions.h"

/* NULL if the language has none. */
const Pattern *web_settings_of(const Language *language);

extern const Pattern web_settings_python[];

extern const Hazard hazard_debug, hazard_cors, hazard_cookie, hazard_bare_cookie, hazard_csrf,
    hazard_signing_key, hazard_entities;
