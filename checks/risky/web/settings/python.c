#include "checks/risky/web/settings.h"

const Pattern web_settings_python[] = {
    {ON_CALL,
     "*.run",
     &hazard_debug,
     {{reads_as, "debug", "^True$"}},
     .only_with = "\\bdebug\\s*=\\s*True"},
    {0},
};
