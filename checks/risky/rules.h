#pragma once

#include "gate/core/rule.h"

typedef enum {
    RISK_EVAL,
    RISK_SHELL,
    RISK_DESERIALIZE,
    RISK_SQL,
    RISK_TLS,
    RISK_CRYPTO,
    RISK_FILE,
    RISK_MEMORY,
    RISK_PATH,
    RISK_REQUEST,
    RISK_HTML,
    RISK_REDIRECT,
    RISK_XML,
    RISK_QUERY,
    RISK_WEB_CONFIG,
    RISK_WEAK_SECRET,
    RISK_TEST_AWARE,
    RISK_SWALLOWED,
    RISK_WORKFLOW,
    RISK_CONTAINER,
    RISK_CLOUD,
    RISK_UNICODE,
    RISK_COUNT,
} Risk;

extern const Rule risk_rules[RISK_COUNT];

Severity risk_severity(Risk risk);
